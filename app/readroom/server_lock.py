"""Keeping a second server, or a restore, off data that a server is using."""

import fcntl
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

import gevent
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from readroom.db.database import database_url, make_engine, unopenable
from readroom.errors import ReadroomError
from readroom.settings import Settings

HANDOVER_S = 3  # a server that is stopping has let go by then
RELOCK_S = 1
USE_REDIS = "To run several, give each of them READROOM_REDIS_URL."


def claim(settings: Settings, is_shared: bool, advice: str = USE_REDIS) -> ExitStack:
    """Without Redis, two servers would each think that they own a lecture. Lasts until closed."""
    with ExitStack() as held:
        file = held.enter_context((settings.make_data_dir() / "server.lock").open("w"))

        def lock_data_dir() -> bool:
            with suppress(BlockingIOError):
                fcntl.flock(file, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                return True
            return False

        _await_lock(lock_data_dir, str(settings.data_dir), advice)
        if (url := database_url(settings)).drivername != "sqlite":
            held.callback((engine := make_engine(url)).dispose)
            try:
                connection = held.enter_context(engine.connect())
            except DBAPIError as error:
                raise unopenable(error) from error
            lock = func.pg_try_advisory_lock_shared if is_shared else func.pg_try_advisory_lock

            def lock_database() -> bool:
                with connection.begin():
                    return bool(connection.scalar(select(lock(func.hashtext("readroom servers")))))

            _await_lock(lock_database, "this database", advice)
            held.callback(gevent.spawn(_keep_locked, lock_database).kill)
        return held.pop_all()


def _keep_locked(take: Callable[[], bool]) -> None:
    """PostgreSQL forgets its locks when it restarts."""
    while True:
        gevent.sleep(RELOCK_S)
        with suppress(DBAPIError):
            take()


def _await_lock(take: Callable[[], bool], what: str, advice: str) -> None:
    deadline = time.monotonic() + HANDOVER_S
    while not take():
        if time.monotonic() > deadline:
            raise ReadroomError(f"Another readroom server is using {what}. {advice}")
        time.sleep(0.1)
