"""The app as gunicorn runs it, and its first words."""

import atexit
import gc
import sys

import gevent
from flask import Flask

from readroom.accounts.links import invite_first_admin
from readroom.errors import ReadroomError
from readroom.factory import close_app, create_app
from readroom.logs import log_as_json
from readroom.server_lock import claim
from readroom.settings import load_settings
from readroom.site import Site
from readroom.terminal import stderr, stdout

GUNICORN_BOOT_ERROR = 3  # the exit status at which it stops, instead of starting another worker
COLLECT_EVERY_S = 60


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
