"""Running the app under gunicorn: the checks before it starts, and its first words."""

import atexit
import fcntl
import gc
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

import gevent
from flask import Flask
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from readroom.accounts.links import invite_first_admin
from readroom.db.database import Database, database_url, make_engine, unopenable
from readroom.errors import ReadroomError
from readroom.factory import close_app, create_app
from readroom.logs import log_as_json
from readroom.settings import Settings, load_settings
from readroom.site import Site
from readroom.terminal import stderr, stdout
from readroom.vision.models import load_model
from readroom.vision.network import verified_network

GUNICORN_BOOT_ERROR = 3  # the exit status at which it stops, instead of starting another worker
COLLECT_EVERY_S = 60
HANDOVER_S = 3  # a server that is stopping has let go by then
RELOCK_S = 1
USE_REDIS = "To run several, give each of them READROOM_REDIS_URL."


def served_app() -> Flask:
    """The app as a server's worker runs it."""
    try:
        settings = load_settings()
        log_as_json(settings.log_level)
        held = claim(settings, is_shared=bool(settings.redis_url))
        app = create_app(settings)
    except ReadroomError as error:
        stderr.print(f"readroom: {error}")
        sys.exit(GUNICORN_BOOT_ERROR)
    calm_the_collector()
    gevent.spawn(_collect_now_and_then)
    atexit.register(held.close)
    atexit.register(close_app, app)
    return app


def calm_the_collector() -> None:
    """A full collection over a thousand sockets stops everything for a quarter of a second.

    By default, the objects that merely outlive a second set one off every few seconds.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def _collect_now_and_then() -> None:
    """What closed sockets leave behind would otherwise wait for hours."""
    while True:
        gevent.sleep(COLLECT_EVERY_S)
        gc.collect()


def announced_app() -> Flask:
    app = served_app()
    site: Site = app.extensions["site"]
    stdout.print(f"readroom is running at {site.settings.base_url}")
    if token := site.db.write(invite_first_admin):
        stdout.print(
            f"Create the admin with this one-time link: {site.settings.base_url}/welcome/{token}"
        )
    return app


def check_start(settings: Settings) -> None:
    """Meet the usual reasons for not starting here, where each can be told in one line."""
    if settings.model:
        verified_network(load_model(settings.model, settings.models_dir))
    with claim(settings, is_shared=bool(settings.redis_url)), closing(Database(settings)) as db:
        db.migrate()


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


def usable_port(host: str, port: int) -> int:
    """`port` if it is free, or for 0 any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ReadroomError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error


def gunicorn_command(app: str, host: str, port: int, *options: str) -> list[str]:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    config = "python:readroom.gunicorn_config"
    # -P: files in the current folder must not stand in for modules.
    return [sys.executable, "-P", "-m", "gunicorn", "-c", config, "-b", address, *options, app]
