"""`readroom bench`."""

from typing import Annotated

import typer

from readroom.cli.options import AsJson, FacesPath, report, require_train_extra

bench = typer.Typer(help="Measure speed.")


@bench.command()
def frame(faces: FacesPath = None, as_json: AsJson = False) -> None:
    """Time a frame on one core, beside the papers' recipe."""
    require_train_extra("torch")
    from readroom.bench.frame import bench_frame

    report(bench_frame(faces), as_json)


@bench.command()
def live(
    learners: Annotated[int, typer.Option(min=1, max=9000)] = 300,
    seconds: Annotated[int, typer.Option(min=1, max=7200)] = 30,
    faces: FacesPath = None,
    as_json: AsJson = False,
) -> None:
    """Start a server, and send it a class's frames through real sockets."""
    from readroom.bench.live import bench_live

    report(bench_live(learners, seconds, faces), as_json)
