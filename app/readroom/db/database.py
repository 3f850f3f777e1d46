"""The database: reads where they are asked for, and writes on one native thread."""

import sqlite3
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from gevent.threadpool import ThreadPool
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from readroom import paths
from readroom.db import scrubbing
from readroom.errors import ReadroomError
from readroom.settings import Settings
from readroom.threads import on_a_thread

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Operation = Callable[Concatenate[Session, Arguments], Result]

GARBLED = "its list of tables is garbled"
NEWS = "news"  # in `Session.info`: what to announce once the transaction has committed


class Database:
    """Each call is one short session, so that no socket or page holds a connection."""

    def __init__(self, settings: Settings, publish: Callable[[Any], None] = lambda _: None) -> None:
        url = database_url(settings)
        # Two engines, so that no pool or lock is shared between greenlets and the native thread.
        self._reading, self._writing = make_engine(url), make_engine(url)
        self._writer = ThreadPool(1)
        self._publish = publish

    def read(
        self,
        operation: Operation[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with Session(self._reading) as session:
            return operation(session, *args, **kwargs)

    def write(
        self,
        operation: Operation[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """One transaction. Only the caller waits for the disk; every other greenlet runs on."""
        notes: dict[str, Any] = {NEWS: []}

        def transact() -> Result:
            with Session(self._writing, expire_on_commit=False, info=notes) as session:
                result = operation(session, *args, **kwargs)
                session.commit()
                notes.update(session.info)
            return result

        outcome = on_a_thread(self._writer, transact)
        for item in notes[NEWS]:
            self._publish(item)
        if scrubbing.DUE in notes:
            self.scrub()
        return outcome

    def scrub(self, may_take_long: bool = False) -> None:
        on_a_thread(self._writer, lambda: scrubbing.scrub(self._writing, may_take_long))

    def migrate(self) -> None:
        migrate(self._reading)

    def close(self) -> None:
        self._writer.kill()
        self._reading.dispose()
        self._writing.dispose()


def migrate(engine: Engine, revision: str = "head") -> None:
    config = Config(attributes={"engine": engine})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except DBAPIError as error:
        raise unopenable(error) from error
    except CommandError as error:
        raise ReadroomError(f"The database is from a newer readroom: {error}") from error


def is_damage(error: DBAPIError) -> bool:
    is_named = getattr(error.orig, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    return is_named or str(error.orig) in ("unsupported file format", GARBLED)


def unopenable(error: DBAPIError) -> ReadroomError:
    why = str(error.orig).splitlines()[0] + ". Restore a backup, with --replace." * is_damage(error)
    return ReadroomError(f"The database cannot be opened: {why}")


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.make_data_dir() / "readroom.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):  # hosts hand out either
        return url.set(drivername="postgresql+psycopg")
    if url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise ReadroomError("READROOM_DATABASE_URL should be postgresql://… or sqlite:///FILE.")


def make_engine(url: URL) -> Engine:
    # Hidden parameters keep learners' names out of error logs.
    # A database that the network has lost must fail, or its connection would wait for hours.
    patience = (
        {} if url.drivername == "sqlite" else {"connect_timeout": 3, "tcp_user_timeout": 10_000}
    )
    engine = create_engine(url, pool_pre_ping=True, hide_parameters=True, connect_args=patience)
    if url.drivername == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: Any, _record: Any) -> None:
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes
        raise sqlite3.DatabaseError(GARBLED) from None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
