"""`readroom model`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from readroom.cli.options import (
    AsJson,
    DataFolder,
    ModelName,
    open_database,
    open_reader,
    print_evaluation,
    report,
    require_train_extra,
    tell_replaced,
)
from readroom.cli.training import LIBRARIES, ActivationSwitch, EngagementOnly, SeSwitch
from readroom.errors import ReadroomError
from readroom.terminal import stderr, stdout
from readroom.training.recipes import RECIPES, Architecture

model = typer.Typer(help="Inspect models, and choose the one that gives the states.")


@model.command("list")
def list_(as_json: AsJson = False) -> None:
    """The shipped models and your own."""
    from readroom.served_models import model_in_use
    from readroom.settings import load_settings
    from readroom.vision.store import list_models

    settings = load_settings()
    try:
        in_use = model_in_use(settings).manifest.version
    except ReadroomError as error:  # the list is how one finds another
        in_use = None
        stderr.print(f"readroom: {error}")
    notes = {}
    for name, found in list_models(settings.models_dir).items():
        if isinstance(found, ReadroomError):
            notes[name] = f"refused: {found}"
        else:
            marks = ["in use"] * (found.version == in_use)
            marks += ["starter labels"] * found.has_starter_labels
            notes[name] = ", ".join([found.architecture, *marks])
    if in_use and not as_json and not any("in use" in note for note in notes.values()):
        notes[in_use] = "in use, and since replaced"
    report({"in_use": in_use, "models": notes} if as_json else notes, as_json)


@model.command()
def add(
    folder: Annotated[
        Path,
        typer.Argument(exists=True, file_okay=False, help="With model.onnx and manifest.json."),
    ],
    name: Annotated[str | None, typer.Option(help="Instead of the one in its manifest.")] = None,
) -> None:
    """Check a model, and copy it into the data directory."""
    from readroom.settings import load_settings
    from readroom.vision.store import add_model

    (settings := load_settings()).make_data_dir()
    added, replaced = add_model(folder, settings.models_dir, name)
    if replaced:
        tell_replaced(replaced)
    manifest = added.manifest
    stdout.print(f"Added {manifest.version}. Next: readroom model use {manifest.name}")


@model.command()
def use(name: str) -> None:
    """Take the states from this model, or kept version, in lectures that start from now on."""
    from readroom import audit
    from readroom.evaluation.report import NO_RESTING_NOTE
    from readroom.served_models import use_model
    from readroom.settings import load_settings

    (settings := load_settings()).make_data_dir()
    with open_database(settings) as db:
        manifest = use_model(name, settings, db)
        db.write(audit.record, audit.Event(audit.Action.MODELS, f"chose {manifest.version}"))
    stdout.print(f"New lectures will use {manifest.version}. Running ones keep their model.")
    if not manifest.knows_resting_pose:
        stdout.print(NO_RESTING_NOTE)


@model.command()
def summary(
    architecture: Architecture,
    activation: ActivationSwitch = None,
    se: SeSwitch = None,
    engagement_only: EngagementOnly = None,
    as_json: AsJson = False,
) -> None:
    """An architecture's parameters, and its multiply-accumulates for one crop."""
    require_train_extra(*LIBRARIES)
    from readroom.training import size

    switches = {"activation": activation, "se": se, "engagement_only": engagement_only}
    counts = size.summary(RECIPES[architecture].changed(**switches))
    report(counts if as_json else {key: f"{n / 1e6:,.2f} M" for key, n in counts.items()}, as_json)


@model.command()
def evaluate(name: str, data: DataFolder, as_json: AsJson = False) -> None:
    """Measure a model on prepared clips' test people, beside the majority baseline."""
    from readroom.datasets.clips import Clips
    from readroom.evaluation.evaluate import evaluate
    from readroom.settings import load_settings
    from readroom.vision.models import load_model

    evaluation = evaluate(load_model(name, load_settings().models_dir), Clips(data))
    if as_json:
        print(evaluation.to_json().decode())
    else:
        print_evaluation(evaluation)


@model.command()
def check(
    faces: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="The corpus; see docs/training.md.")
    ],
    model: ModelName = None,
    card: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Write the tables into this model card."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure accuracy and fairness through the live code, on people who were not trained on."""
    from readroom.check.figures import HEADINGS
    from readroom.check.report import check_model, write_card

    reader = open_reader(model)
    results = check_model(reader, faces)
    if card:
        write_card(card, results, reader.state_model_version)
    for title, figures in results.items():
        if as_json:
            for figure in figures:
                value = None if math.isnan(figure.value) else round(figure.value, 4)
                print(
                    json.dumps(
                        {"section": title} | vars(figure) | {"value": value, "met": figure.met}
                    )
                )
        else:
            table = Table(*HEADINGS, title=title, title_justify="left", box=None)
            for figure in figures:
                table.add_row(*figure.cells())
            stdout.print(table, "", soft_wrap=False)
