"""What several commands share: options, and how results and missing extras are reported."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from readroom.errors import ReadroomError
from readroom.terminal import stderr, stdout

if TYPE_CHECKING:
    from readroom.db.database import Database
    from readroom.evaluation.evaluate import Evaluation
    from readroom.settings import Settings
    from readroom.vision.reader import Reader

ModelName = Annotated[str | None, typer.Option(help="The model that gives the states.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
DataFolder = Annotated[
    Path, typer.Option(exists=True, file_okay=False, help="The --out of `data prepare`.")
]
FacesPath = Annotated[
    Path | None,
    typer.Option(
        "--faces",
        exists=True,
        help="An image, a video or a folder of them, instead of the portrait.",
    ),
]


def report(figures: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
        return
    table = Table(box=None, show_header=False)
    for name, value in figures.items():
        table.add_row(name, str(value))
    stdout.print(table)


def print_evaluation(evaluation: "Evaluation") -> None:
    from readroom.evaluation.report import KEY, terminal_table, tested_on, warnings

    stdout.print(terminal_table(evaluation), "", KEY, soft_wrap=False, sep="\n")
    stdout.print(tested_on(evaluation), *warnings(evaluation), soft_wrap=False)


def open_reader(model: str | None) -> "Reader":
    """With the states from `model`, or else from the one that the server would use."""
    from readroom.settings import load_settings
    from readroom.vision.models import load_model
    from readroom.vision.reader import Reader

    settings = load_settings()
    if model:
        return Reader(load_model(), load_model(model, settings.models_dir))
    from readroom.served_models import model_in_use

    return Reader(load_model(), model_in_use(settings))


def existing_settings() -> "Settings":
    """A command that works on an installation must not quietly make an empty one."""
    from readroom.settings import load_settings

    settings = load_settings()
    if not settings.has_database:
        raise ReadroomError(
            f"{settings.data_dir} has no database. Set READROOM_DATA_DIR as for `serve`."
        )
    return settings


@contextmanager
def open_database(settings: "Settings | None" = None) -> Iterator["Database"]:
    """It upgrades nothing, since the earlier release's server may still be running."""
    from sqlalchemy.exc import DBAPIError

    from readroom.db.database import Database, unopenable
    from readroom.db.health import EARLIER, is_earlier

    with closing(Database(settings or existing_settings())) as db:
        try:
            if db.read(is_earlier):
                raise ReadroomError(EARLIER)
            db.migrate()  # an empty one
            yield db
        except DBAPIError as error:
            raise unopenable(error) from error


def tell_replaced(version: str) -> None:
    stderr.print(f"This replaces an earlier model, which is kept: readroom model use {version}")


def require_train_extra(*modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise ReadroomError(
            f"This command needs {missing[0]}, from the extra [train]. "
            'In a checkout: .venv/bin/pip install -e ".[train]"'
        )
