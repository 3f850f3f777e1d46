"""The `readroom` command. Each command imports what it needs when it runs, so that all start fast."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from readroom.cli import training
from readroom.errors import ReadroomError
from readroom.terminal import stderr

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
app.command()(training.train)
app.add_typer(training.data, name="data")


def main() -> None:
    app()
