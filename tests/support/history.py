"""Past lectures in a running server's database."""

from contextlib import closing

from readroom.courses.operations import find_by_code
from readroom.db.database import Database
from readroom.settings import Settings
from readroom.simulate import term
from tests.support.server import Lecture


def database_of(server):
    return closing(
        Database(
            Settings(
                data_dir=server.data_dir, database_url=server.variables.get("READROOM_DATABASE_URL")
            )
        )
    )


def past_lecture(server, course, number=9):
    """One of the demo's term: 45 minutes with markers, check-ins, a dip and a transcript."""
    with database_of(server) as db:
        stored = term.play_lecture(db, db.read(find_by_code, course.code), number, "readroom@1")
    return Lecture(course, course.instructor.get(f"/lectures/{stored.id}"))
