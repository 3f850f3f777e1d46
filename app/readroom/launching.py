"""What comes before gunicorn. It leaves the app unimported, as gunicorn must do that anyway."""

import socket
import sys
from contextlib import closing

from readroom.db.database import Database
from readroom.errors import ReadroomError
from readroom.server_lock import claim
from readroom.settings import Settings
from readroom.vision.models import load_model
from readroom.vision.network import verified_network


def check_start(settings: Settings) -> None:
    """Meet the usual reasons for not starting here, where each can be told in one line."""
    if settings.model:
        verified_network(load_model(settings.model, settings.models_dir))
    with claim(settings, is_shared=bool(settings.redis_url)), closing(Database(settings)) as db:
        db.migrate()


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
