"""`readroom data prepare`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from readroom.cli.options import AsJson, report, require_train_extra
from readroom.datasets.choices import CropBy
from readroom.terminal import stdout
from readroom.text import counted

if TYPE_CHECKING:
    from readroom.datasets.listing import Listing

data = typer.Typer(help="Prepare faces for training.")
prepare = typer.Typer(help="Turn a data set into training data. Run it again to resume.")
data.add_typer(prepare, name="prepare")

Folder = Annotated[Path, typer.Argument(exists=True, file_okay=False)]
Out = Annotated[Path, typer.Option(file_okay=False, help="The folder for `train --data`.")]
Crop = Annotated[
    CropBy, typer.Option(help="With readroom's own face finder, the papers' Haar, or not at all.")
]


@prepare.command()
def daisee(folder: Folder, out: Out, crop: Crop = CropBy.FINDER, as_json: AsJson = False) -> None:
    """DAiSEE: the folder that holds DataSet and Labels."""
    from readroom.datasets.daisee import list_daisee

    _prepare_clips(list_daisee(folder), out, crop, as_json)


@prepare.command()
def table(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    out: Out,
    crop: Crop = CropBy.FINDER,
    as_json: AsJson = False,
) -> None:
    """Your own clips or pictures: a table of file, person and each state's level (0 to 3)."""
    from readroom.datasets.clip_table import list_table

    _prepare_clips(list_table(file), out, crop, as_json)


@prepare.command()
def faces(corpus: Folder, out: Out, as_json: AsJson = False) -> None:
    """The starter labels: FairFace and Pointing'04, labelled by the two teacher models."""
    require_train_extra("torch", "torchvision", "transformers")
    from readroom.datasets import preparing
    from readroom.datasets.corpus import training_photos
    from readroom.datasets.faces import write_splits
    from readroom.datasets.labels import cue_labels
    from readroom.datasets.mesh import measure_photos
    from readroom.training.expression_teacher import rate_photos
    from readroom.training.starter_labels import starter_listing

    photos = training_photos(corpus)
    out.mkdir(parents=True, exist_ok=True)
    mesh = measure_photos(photos, out)
    signs = rate_photos(photos, mesh.box, out)
    counts = write_splits(photos, mesh, signs, out)
    preparing.prepare(starter_listing(photos, cue_labels(photos, mesh, signs)), out, CropBy.FINDER)
    report(counts | {"skipped": len(photos) - sum(counts.values())}, as_json)


def _prepare_clips(listing: "Listing", out: Path, crop: CropBy, as_json: bool) -> None:
    from readroom.datasets import preparing

    done = preparing.prepare(listing, out, crop)
    if as_json:
        skipped = {
            "skipped": len(done.skipped),
            "skipped_clips": [s._asdict() for s in done.skipped],
        }
        report(vars(done) | skipped, as_json)
        return
    lines = {
        split: f"{counted(count, 'clip')} of {done.people[split]:,} "
        + ("person" if done.people[split] == 1 else "people")
        for split, count in done.clips.items()
    }
    reasons = Counter(skip.why for skip in done.skipped)
    report(lines | {f"skipped: {why}": f"{count:,}" for why, count in reasons.items()}, as_json)
    if reasons:
        stdout.print(f"{out / preparing.SKIPPED} names each one.")
    architecture = {CropBy.HAAR: "hybrid-cnn", CropBy.NONE: "shufflenet-se"}.get(crop, "readroom")
    stdout.print(f"Next: readroom train {architecture} --data {shlex.quote(str(out))}")
