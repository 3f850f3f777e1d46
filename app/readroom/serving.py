"""Running the app under gunicorn: the checks before it starts, and its first words."""

import atexit
import fcntl
import socket
import sys
import time
from contextlib import closing
from typing import IO

from flask import Flask

from readroom.accounts.links import invite_first_admin
from readroom.db.database import Database
from readroom.errors import ReadroomError
from readroom.factory import close_app, create_app
from readroom.logs import log_as_json
from readroom.settings import Settings, load_settings
from readroom.site import Site
from readroom.terminal import stderr, stdout
from readroom.vision.models import load_model
from readroom.vision.network import verified_network

GUNICORN_BOOT_ERROR = 3  # the exit status at which it stops, instead of starting another worker
HANDOVER_S = 3  # a server that is stopping has let go by then


def served_app() -> Flask:
    """The app as a server's worker runs it."""
    try:
        settings = load_settings()
        log_as_json(settings.log_level)
        claim = claim_data_dir(settings)
        app = create_app(settings)
    except ReadroomError as error:
        stderr.print(f"readroom: {error}")
        sys.exit(GUNICORN_BOOT_ERROR)
    atexit.register(claim.close)
    atexit.register(close_app, app)
    return app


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
    with claim_data_dir(settings), closing(Database(settings)) as db:
        db.migrate()


def claim_data_dir(settings: Settings) -> IO[str]:
    """Two servers would each think that they own a lecture. The claim lasts while it is open."""
    claim = (settings.make_data_dir() / "server.lock").open("w")
    deadline = time.monotonic() + HANDOVER_S
    while time.monotonic() < deadline:
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return claim
        except BlockingIOError:
            time.sleep(0.1)
    claim.close()
    raise ReadroomError(f"Another readroom server is using {settings.data_dir}.")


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
