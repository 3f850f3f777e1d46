"""`readroom analyze`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from rich.progress import Progress
from rich.table import Column, Table

from readroom.cli.options import AsJson, ModelName, open_reader
from readroom.errors import ReadroomError
from readroom.scoring.index import Coefficients, for_page, mean_states
from readroom.terminal import stderr, stdout
from readroom.vision.reading import Reading, States, Unknown

CUE_KEYS = ("yaw", "pitch", "eyes_closed", "mouth_open")
FACE_KEYS = ("box", *CUE_KEYS, *States._fields, "index", "score")
COEFFICIENTS = Coefficients()


def analyze(
    paths: Annotated[list[str], typer.Argument(help="Images, videos, or folders of them.")],
    fps: Annotated[
        float, typer.Option(min=0.001, max=1000, help="Frames to read a second of video.")
    ] = 1,
    model: ModelName = None,
    as_json: AsJson = False,
) -> None:
    """Read the faces in files, with the code that reads a live class."""
    from readroom.vision.analysis import read_file
    from readroom.vision.footage import list_footage

    files: list[str] = []
    failures: list[ReadroomError] = []
    for path in paths:
        with _going_on(failures):
            files += list_footage(path)
    reader = open_reader(model)
    figures = (
        Column(heading, justify="right")
        for heading in ("Face", "Score", "Bored", "Engaged", "Confused", "Frustrated")
    )
    summary = Table(Column("File", overflow="fold"), *figures, box=None)
    with Progress(
        console=stderr, transient=True, disable=as_json, redirect_stdout=False
    ) as progress:
        task = progress.add_task("Reading", total=len(files))
        for file in files:
            outcomes = []
            with _going_on(failures):
                for at, outcome in read_file(reader, file, fps):
                    outcomes.append(outcome)
                    progress.update(
                        task, description=f"Reading, at {at:.0f} s" if at else "Reading"
                    )
                    if as_json:
                        print(json.dumps(_line(file, at, outcome)))
                summary.add_row(file, *_summary(outcomes))
            progress.advance(task)
    if not as_json and summary.row_count:
        stdout.print(summary, soft_wrap=False)
        stdout.print(
            "\nMeans over the frames with a face. Confusion and frustration are experimental."
        )
    raise typer.Exit(1 if failures else 0)


@contextmanager
def _going_on(failures: list[ReadroomError]) -> Iterator[None]:
    """One bad path must not cost the others."""
    try:
        yield
    except ReadroomError as error:
        stderr.print(f"readroom: {error}")
        failures.append(error)


def _line(file: str, at: float, outcome: Reading | Unknown) -> dict[str, Any]:
    line = {"file": file, "t": round(at, 3), "face": isinstance(outcome, Reading)}
    if not isinstance(outcome, Reading):
        return line | dict.fromkeys(FACE_KEYS)
    cues, states = (
        outcome.cues._replace(mouth_open=min(max(outcome.cues.mouth_open, 0), 1)),
        outcome.states,
    )
    x, y, side = outcome.box
    box = [round(value) for value in (x - side / 2, y - side / 2, side, side)]
    values = (
        *(getattr(cues, key) for key in CUE_KEYS),
        *states,
        COEFFICIENTS.index(states),
        COEFFICIENTS.score(states),
    )
    return line | dict(zip(FACE_KEYS, [box, *(round(value, 4) for value in values)], strict=True))


def _summary(outcomes: Sequence[Reading | Unknown]) -> list[str]:
    states = [outcome.states for outcome in outcomes if isinstance(outcome, Reading)]
    found = f"{len(states)}/{len(outcomes)}"
    if not states:
        return [found, "unknown"]
    score, *percentages = for_page(mean_states(states), COEFFICIENTS)
    return [found, str(score), *(f"{percent}%" for percent in percentages)]
