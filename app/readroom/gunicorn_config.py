"""gunicorn's settings, for `gunicorn -c python:readroom.gunicorn_config`."""

import resource
from contextlib import suppress

worker_class = "readroom.gunicorn_worker.Worker"  # gevent's
workers = 1  # inference uses further cores through threads; more processes need Redis
worker_connections = 10_000
keepalive = 10  # also the time for a first request to arrive; the usual 2 s fails on poor networks
graceful_timeout = 8  # for the last write; Docker allows 10 s
loglevel = "warning"
control_socket_disable = True


def on_starting(_server: object) -> None:
    raise_open_file_limit()


def raise_open_file_limit() -> None:
    """Each learner is an open file, and the usual limit is 1,024 or, on macOS, 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(worker_connections, hard)), hard))
