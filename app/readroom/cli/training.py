"""`readroom data prepare` and `readroom train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from readroom.cli.options import AsJson, report, require_train_extra
from readroom.terminal import stderr

data = typer.Typer(help="Prepare faces for training.")
prepare = typer.Typer(help="Turn a corpus into training data.")
data.add_typer(prepare, name="prepare")


class Architecture(StrEnum):
    READROOM = "readroom"


@prepare.command()
def faces(
    corpus: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    out: Annotated[
        Path, typer.Option(file_okay=False, help="For the splits and the teachers' caches.")
    ],
    as_json: AsJson = False,
) -> None:
    """Label FairFace and Pointing'04 with the two teacher models."""
    require_train_extra("torch", "transformers")
    from readroom.datasets.corpus import training_photos
    from readroom.datasets.faces import write_splits
    from readroom.datasets.mesh import measure_photos
    from readroom.training.expression_teacher import rate_photos

    photos = training_photos(corpus)
    out.mkdir(parents=True, exist_ok=True)
    mesh = measure_photos(photos, out)
    counts = write_splits(photos, mesh, rate_photos(photos, mesh.box, out), out)
    report(counts | {"skipped": len(photos) - sum(counts.values())}, as_json)


def train(
    architecture: Architecture,
    data: Annotated[Path, typer.Option(exists=True, help="The --out of `data prepare`.")],
    out: Annotated[
        Path | None,
        typer.Option(help="The model's folder. By default, models/trained in the data directory."),
    ] = None,
    steps: Annotated[int, typer.Option(min=1)] = 24_000,
    batch: Annotated[int, typer.Option(min=2)] = 1024,
    seed: int = 0,
    start_from: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Refine an earlier run's checkpoint."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train, evaluate and export a model. Run it again to resume."""
    require_train_extra("torch", "onnxscript")
    from readroom.datasets.prepared import Faces
    from readroom.training import trainer
    from readroom.training.export import export
    from readroom.training.validation import validate

    if out is None:
        from readroom.settings import load_settings

        out = load_settings().models_dir / "trained"
    training_faces, held_out = Faces.load(data / "train.npz"), Faces.load(data / "held_out.npz")
    recipe = trainer.Recipe(steps, batch, seed, str(start_from) if start_from else None)
    network = trainer.train(training_faces, recipe, data / f"{out.name}.checkpoint")
    command = (
        f"readroom train {architecture} --data DATA --steps {steps} --batch {batch} --seed {seed}"
    )
    command += f" --start-from DATA/{start_from.name}" if start_from else ""
    manifest = export(network, out, validate(network, held_out), command)
    stderr.print(f"Wrote {out}")
    report(manifest.metrics, as_json)
