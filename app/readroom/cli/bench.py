"""`readroom bench`."""

from pathlib import Path
from typing import Annotated

import typer

from readroom.cli.options import AsJson, FacesPath, report, require_train_extra
from readroom.scoring.alerts import Sensitivity
from readroom.terminal import stdout

bench = typer.Typer(help="Measure speed, and the alerts.")


@bench.command()
def frame(
    faces: FacesPath = None,
    mediapipe: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A Python with MediaPipe, to time it too."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time a frame on one core, beside the papers' recipe."""
    require_train_extra("torch")
    from readroom.bench.frame import bench_frame

    report(bench_frame(faces, mediapipe), as_json)


@bench.command()
def data(faces: FacesPath = None, as_json: AsJson = False) -> None:
    """Time preparing clips beside the papers' way, and loading them beside a training step."""
    require_train_extra("torch", "torchvision", "timm")
    from readroom.bench.data import bench_data

    report(bench_data(faces), as_json)


@bench.command()
def live(
    learners: Annotated[int, typer.Option(min=1, max=9000)] = 300,
    seconds: Annotated[int, typer.Option(min=1, max=7200)] = 30,
    lectures: Annotated[int, typer.Option(min=1, max=500, help="To share the learners among.")] = 1,
    flooders: Annotated[int, typer.Option(min=0, max=50, help="Broken clients to add.")] = 0,
    faces: FacesPath = None,
    as_json: AsJson = False,
) -> None:
    """Start a server, and send it a class's frames through real sockets."""
    from readroom.bench.live import bench_live

    report(bench_live(learners, seconds, faces, lectures, flooders), as_json)


@bench.command()
def alerts(
    seed: int = 0,
    hours: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help="Quiet hours for each class size, instead of 100, 25, 5."
        ),
    ] = None,
    sensitivity: Sensitivity = Sensitivity.NORMAL,
    as_json: AsJson = False,
) -> None:
    """Play simulated classes through the alerts, beside a plain fixed threshold."""
    from readroom.bench.alerts import as_table, bench_alerts

    figures = bench_alerts(seed, hours, sensitivity)
    if as_json:
        report(figures, as_json)
    else:
        stdout.print(as_table(figures))


@bench.command()
def reports(as_json: AsJson = False) -> None:
    """Start a server on a large simulated history, and time its reports and exports."""
    from readroom.bench.reports import bench_reports

    report(bench_reports(), as_json)


@bench.command()
def owner(
    database: Annotated[
        str | None, typer.Option(help="An empty PostgreSQL database to fill, instead of SQLite.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time what every process, and the owner alone, does for each learner of all processes."""
    from readroom.bench.owner import bench_owner

    report(bench_owner(database), as_json)
