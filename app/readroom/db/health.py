"""What state a database is in, found without changing it."""

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from readroom import paths
from readroom.db.database import is_damage
from readroom.errors import ReadroomError

EARLIER = "The database is from an earlier readroom. Back it up; `readroom serve` then migrates it."


def revision_of(session: Session) -> str | None:
    """None for an empty database."""
    return MigrationContext.configure(session.connection()).get_current_revision()


def is_earlier(session: Session) -> bool:
    latest, *earlier = (s.revision for s in ScriptDirectory(str(paths.MIGRATIONS)).walk_revisions())
    if (revision := revision_of(session)) not in (None, latest, *earlier):
        raise ReadroomError("The database is from a newer readroom.")
    return revision in earlier


def damage_in(session: Session) -> str | None:
    """What SQLite finds wrong with its file."""
    if session.get_bind().dialect.name != "sqlite":
        return None
    try:
        found = str(session.scalar(text("PRAGMA quick_check")))
    except DBAPIError as error:
        if not is_damage(error):
            raise
        found = str(error.orig)
    return None if found == "ok" else found
