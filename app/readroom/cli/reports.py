"""`readroom export` and `readroom transcript`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from readroom.cli.options import AsJson, open_database
from readroom.errors import ReadroomError
from readroom.text import clock

transcript = typer.Typer(help="Work with transcripts.")


class Subject(StrEnum):
    LECTURE = "lecture"
    COURSE = "course"


@transcript.command()
def check(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], as_json: AsJson = False
) -> None:
    """Show a WebVTT or SRT file as readroom reads it."""
    from readroom.reports.transcript_file import read_transcript

    with file.open("rb") as opened:
        cues = read_transcript(opened, str(file))
    if as_json:
        print(json.dumps([cue._asdict() for cue in cues]))
        return
    for cue in cues:
        print(f"{clock(cue.start):>8}  {f'[{cue.speaker}] ' if cue.speaker else ''}{cue.text}")


def export(
    subject: Subject,
    number: Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="As in its page's address.")],
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="By default, standard output.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--format", help="csv, xlsx or json. By default, as --out ends.")
    ] = None,
    table: Annotated[str | None, typer.Option(help="Only this one. CSV's is the timeline.")] = None,
    class_only: Annotated[
        bool, typer.Option("--class-only", help="Leave out names and the transcript.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Export a lecture or a course."""
    from readroom import audit
    from readroom.courses.operations import list_lectures
    from readroom.courses.zones import zone_of
    from readroom.db.tables import Course, Lecture
    from readroom.reports.exports import Export, Format, choose
    from readroom.reports.tables import tables_for

    kind = ("json" if as_json else kind or (out.suffix[1:] if out else "csv")).lower()
    if kind not in list(Format):
        raise ReadroomError("Give --format as csv, xlsx or json, or an --out that ends so.")
    if kind == Format.XLSX and not out and sys.stdout.isatty():
        raise ReadroomError("An XLSX file is not for a terminal; give --out.")
    is_course = subject == Subject.COURSE
    with open_database() as db:
        found = db.read(lambda session: session.get(Course if is_course else Lecture, number))
        if isinstance(found, Course):
            course, lectures = found, db.read(list_lectures, found.id)
        elif isinstance(found, Lecture):
            course, lectures = found.course, [found]
        else:
            raise ReadroomError(f"There is no {subject} {number}.")
        tables = tables_for(is_course, with_personal=not class_only)
        wanted = Export(
            db, lectures, zone_of(course), Format(kind), choose(tables, Format(kind), table)
        )
        if wanted.is_personal:
            db.write(
                audit.record,
                audit.Event(audit.Action.EXPORTED, kind, course.id, None if is_course else number),
            )
        with out.open("wb") if out else sys.stdout.buffer as file:
            file.writelines(wanted.write())
