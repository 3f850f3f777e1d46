"""The `readroom` command. Each part imports what it needs as it runs, so that all start fast."""

import sys
from typing import NoReturn

import typer

from readroom.cli import analyze, bench, data, index, model, reports, serve, training, upkeep
from readroom.errors import ReadroomError
from readroom.terminal import stderr

app = typer.Typer(
    help="Lets an online instructor read the room.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.demo)
app.command()(serve.serve)
app.command()(analyze.analyze)
for command in (upkeep.doctor, upkeep.backup, upkeep.restore, upkeep.recover, reports.export):
    app.command()(command)
app.add_typer(upkeep.roster, name="roster")
app.add_typer(reports.transcript, name="transcript")
app.command()(training.train)
app.command()(training.compare)
app.add_typer(data.data, name="data")
app.add_typer(model.model, name="model")
app.add_typer(index.index, name="index")
app.add_typer(bench.bench, name="bench")


def main() -> None:
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="readroom", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), 2)
    except (ReadroomError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> NoReturn:
    stderr.print(f"readroom: {' '.join(message.split())}")
    sys.exit(status)
