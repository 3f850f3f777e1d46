"""`readroom model`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from readroom.cli.options import AsJson, ModelName, open_reader
from readroom.terminal import stdout

model = typer.Typer(help="Inspect models.")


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
