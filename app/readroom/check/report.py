"""Running every check, and writing the results into a model card."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.progress import track

from readroom.check import sequences, stills
from readroom.check.figures import HEADINGS, Figure
from readroom.check.trials import Trials
from readroom.errors import ReadroomError
from readroom.terminal import stderr
from readroom.vision.reader import Reader

SECTIONS: dict[str, Callable[[Trials], Iterator[Figure]]] = {
    "Finding the face": stills.finding,
    "Pose": stills.pose,
    "Score": stills.scores,
    "Score over time": sequences.behaviour,
    "Eyes": stills.eyes,
    "Fairness": stills.fairness,
    "Confusion and frustration": stills.frowns,
    "Steadiness": sequences.steadiness,
}
CARD_TABLES = re.compile(r"(?<=<!-- tables -->\n).*(?=<!-- /tables -->)", re.DOTALL)

Results = dict[str, list[Figure]]


def check_model(reader: Reader, faces: Path) -> Results:
    trials = Trials(reader, faces)
    sections = track(SECTIONS.items(), "Checking", console=stderr, transient=True)
    return {title: list(measure(trials)) for title, measure in sections}


def write_card(card: Path, results: Results, model_version: str) -> None:
    """Replace what stands between the card's two `tables` comments."""
    if not CARD_TABLES.search(text := card.read_text(encoding="utf-8")):
        raise ReadroomError(f"{card} needs the lines <!-- tables --> and <!-- /tables -->.")
    tables = f"\nMeasured on `{model_version}`.\n\n"
    for title, figures in results.items():
        rows = [HEADINGS, ("---",) * len(HEADINGS), *(figure.cells() for figure in figures)]
        tables += f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
    card.write_text(CARD_TABLES.sub(lambda _: tables, text), encoding="utf-8")
