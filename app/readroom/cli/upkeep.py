"""`readroom backup`, `restore`, `doctor`, `recover` and `roster`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from readroom.cli.options import AsJson, existing_settings, open_database, report
from readroom.errors import ReadroomError
from readroom.terminal import stderr, stdout
from readroom.text import EMAIL

ExistingFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
PROBLEMS_TOLD = 5

roster = typer.Typer(help="Work with rosters.")


def backup(file: Annotated[Path, typer.Argument(dir_okay=False)], as_json: AsJson = False) -> None:
    """Write everything to one new ZIP file. Safe while the server runs."""
    from readroom.upkeep.backup import back_up

    if not file.absolute().parent.is_dir():
        raise ReadroomError(f"{file.parent} is not a folder.")
    _tell(back_up(existing_settings(), file), as_json)


def restore(
    file: ExistingFile,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite existing data.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring a backup back, into either kind of database. Stop the server first."""
    from readroom.server_lock import claim
    from readroom.settings import load_settings
    from readroom.upkeep import backup

    with claim(settings := load_settings(), is_shared=False, advice="Stop it first."):
        _tell(backup.restore(settings, file, replace), as_json)


def doctor(as_json: AsJson = False) -> None:
    """Check this installation, with the server's own settings."""
    from readroom.settings import load_settings
    from readroom.upkeep.doctor import examine

    findings = list(examine(load_settings()))
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings]))
    else:
        for check, status, message in findings:
            stdout.print(f"{status:8} {check}: {message}")
    if failed := [finding.check for finding in findings if finding.status == "failed"]:
        raise ReadroomError(f"Failed: {', '.join(failed)}.")


def recover(email: str) -> None:
    """Make this address an active admin, and print a one-time link to set its password."""
    from readroom import audit
    from readroom.admin import people

    if not EMAIL.match(email):
        raise ReadroomError(f"{email!r} is not an email address.")
    with open_database() as db:
        path, user_id = db.write(people.recover, email)
        db.write(
            audit.record, audit.Event(audit.Action.ROLES, "recovered an admin", person_id=user_id)
        )
    stdout.print(existing_settings().base_url + path)


@roster.command()
def check(file: ExistingFile, as_json: AsJson = False) -> None:
    """Show a roster's learners as readroom reads them."""
    from readroom.courses.roster_file import read_roster

    with file.open("rb") as opened:
        reading = read_roster(opened, str(file))
    if problems := reading.problems:
        more = f" And {len(problems) - PROBLEMS_TOLD} more." * (len(problems) > PROBLEMS_TOLD)
        raise ReadroomError(" ".join(problems[:PROBLEMS_TOLD]) + more)
    if as_json:
        print(json.dumps([person._asdict() for person in reading.people]))
        return
    for person in reading.people:
        print("\t".join(part or "" for part in person))
    for remark in reading.remarks:
        stderr.print(remark)


def _tell(rows: dict[str, int], as_json: bool) -> None:
    report(
        {name: rows.get(name, 0) for name in ("users", "courses", "lectures")}
        | {"rows": sum(rows.values())},
        as_json,
    )
