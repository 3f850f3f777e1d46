"""`readroom doctor`: whether this installation is fit for a class. It changes nothing."""

import os
import resource
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import requests
from redis import RedisError
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from readroom import mail, paths
from readroom.courses.links import JoinLink
from readroom.db.database import Database
from readroom.db.health import EARLIER, damage_in, is_earlier, revision_of
from readroom.db.tables import User
from readroom.errors import ReadroomError
from readroom.integrations.oidc import TIMEOUT_S, discovery_url
from readroom.live.cluster import open_redis
from readroom.region import Region
from readroom.served_models import model_in_use
from readroom.settings import Settings
from readroom.site import stored_region
from readroom.vision.network import verified_network

LEAST_FREE_BYTES, LEAST_OPEN_FILES = 2**30, 4096


class Finding(NamedTuple):
    check: str
    status: str  # ok, warning or failed
    message: str


class Unwise(Exception):
    """It works, but should not be left so."""


def examine(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], str]] = {
        "data directory": _data_dir,
        "database": _database,
        "redis": _redis,
        "address": _address,
        "model": _model,
        "pages": _pages,
        "open files": _open_files,
        "mail": _mail,
        "sign-on": _sign_on,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, "ok", check(settings))
        except Unwise as warning:
            yield Finding(name, "warning", str(warning))
        except (ReadroomError, OSError) as error:
            yield Finding(name, "failed", str(error))


def _data_dir(settings: Settings) -> str:
    folder = settings.data_dir
    if not folder.exists():
        raise Unwise(f"{folder} does not exist yet; `readroom serve` makes it.")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ReadroomError(f"{folder} is not a folder that this user can write to.")
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
        raise Unwise(f"Only {free // 2**20} MB are free in {folder}.")
    if folder.stat().st_mode & 0o077:
        raise Unwise(f"Other users can look into {folder}; chmod 700 it.")
    return f"{folder}, with {free // 2**30} GB free."


def _database(settings: Settings) -> str:
    if not settings.has_database:
        raise Unwise("There is none yet; `readroom serve` makes it.")
    try:
        with closing(Database(settings)) as db:
            return db.read(_examine_database, settings)
    except DBAPIError as error:
        raise ReadroomError(str(error.orig).partition("\n")[0]) from error


def _examine_database(session: Session, settings: Settings) -> str:
    if damage := damage_in(session):
        raise ReadroomError(f"It is damaged: {damage}. Restore a backup, with --replace.")
    if not revision_of(session):
        raise Unwise("It is empty; `readroom serve` sets it up.")
    if is_earlier(session):
        raise Unwise(EARLIER)
    kind = session.get_bind().dialect.name
    if not session.scalar(select(User.id).filter_by(is_admin=True, is_active=True).limit(1)):
        raise Unwise("There is no active admin; `readroom recover EMAIL` makes one.")
    cameras = "on" if (settings.region or stored_region(session)) == Region.OTHER else "off"
    return (
        f"{kind}. Camera analysis is {cameras}; named data is kept {settings.retention_days} days."
    )


def _redis(settings: Settings) -> str:
    if not settings.redis_url:
        return "Not set, so one process serves."
    try:
        open_redis(settings.redis_url).ping()
    except RedisError as error:
        raise ReadroomError(str(error)) from error
    return "It answers."


def _address(settings: Settings) -> str:
    if warning := JoinLink(settings.base_url, "").warning:
        raise Unwise(f"{settings.base_url}: {warning} Set READROOM_PUBLIC_URL.")
    return settings.base_url


def _model(settings: Settings) -> str:
    verified_network(model := model_in_use(settings))
    return model.manifest.version


def _pages(_settings: Settings) -> str:
    if not (paths.STATIC / "vendor" / "uplot" / "uPlot.esm.js").is_file():
        raise ReadroomError(
            "The pages' libraries are missing. Install again, with Node.js and npm."
        )
    return "Their libraries are in place."


def _open_files(_settings: Settings) -> str:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= most < LEAST_OPEN_FILES:
        raise Unwise(f"A process may open only {most} files, and each learner takes one.")
    return "Enough for a large class."


def _mail(settings: Settings) -> str:
    if not settings.smtp_url:
        return "Not set, so one-time links are shown on the page."
    with mail.mail_server(settings):
        return "The mail server answers."


def _sign_on(settings: Settings) -> str:
    if not settings.oidc_issuer:
        return "Not set."
    try:
        return (
            f"{requests.get(discovery_url(settings), timeout=TIMEOUT_S).json()['issuer']} answers."
        )
    except (requests.RequestException, KeyError, TypeError) as error:
        raise ReadroomError(f"{discovery_url(settings)} gives no provider's details.") from error
