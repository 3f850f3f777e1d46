"""Which model gives the states: the chosen one for a new lecture, and its own for a running one."""

import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TypeVar, cast

import gevent
from gevent.event import AsyncResult
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from readroom.db.database import Database
from readroom.db.health import revision_of
from readroom.db.tables import Lecture, SiteSetting
from readroom.errors import ReadroomError
from readroom.settings import Settings
from readroom.threads import off_the_loop
from readroom.vision.models import SHIPPED, Manifest, Model, load_model, read_manifest
from readroom.vision.network import Network, verified_network
from readroom.vision.store import keep, load_version, version_folder

SETTING = "model"

log = logging.getLogger(__name__)

Result = TypeVar("Result")


class ServedModels:
    def __init__(self, settings: Settings, db: Database) -> None:
        self._store, self._db = settings.models_dir, db
        self._shipped = _made_ready(SHIPPED, settings).version
        self._fixed = settings.model and _made_ready(settings.model, settings).version
        self._networks: dict[str, AsyncResult[Network | ReadroomError]] = {}

    def chosen(self) -> tuple[str, ReadroomError | None]:
        """The version for a new lecture, and if that is not the chosen one, why not.

        Asked afresh each time, so that `readroom model use` needs no restart.
        """
        version = self._wanted()
        for unused in self._networks.keys() - {version} - self._db.read(_running_versions):
            self._networks.pop(unused, None)
        if isinstance(problem := self._loaded(version), ReadroomError):
            self._networks.pop(version, None)  # it may be mended by the next time
            return self._shipped, problem
        return version, None

    def network(self, version: str) -> Network | None:
        """None where the tracking network gives the states."""
        loaded = self._loaded(version)
        return loaded if isinstance(loaded, Network) else None

    def manifest(self, version: str) -> Manifest | None:
        try:
            return read_manifest(version_folder(version, self._store))
        except ReadroomError:
            return None

    def own_manifests(self, versions: Iterable[str]) -> list[Manifest]:
        """Of those that the shipped model's card does not describe."""
        return [found for found in map(self.manifest, versions) if found and found.name != SHIPPED]

    def version_in(self, course_id: int) -> str:
        """Of the course's running lecture, or else of its next."""
        running = self._db.read(_running_versions, course_id=course_id)
        return running.pop() if running else self._wanted()

    def _wanted(self) -> str:
        return self._fixed or self._db.read(chosen_version) or self._shipped

    def _loaded(self, version: str) -> Network | ReadroomError | None:
        if version == self._shipped:
            return None
        if version not in self._networks:
            self._networks[version] = _spawn(lambda: self._load(version))
        return cast(Network | ReadroomError, self._networks[version].get())

    def _load(self, version: str) -> Network:
        try:
            return verified_network(load_version(version, self._store))
        except ReadroomError as error:
            log.error("%s The shipped model gives the states instead.", error)
            raise


def use_model(name: str, settings: Settings, db: Database) -> Manifest:
    """For lectures that start from now on. A model that is refused changes nothing."""
    if settings.model:
        raise ReadroomError(
            f"READROOM_MODEL is set to {settings.model}; unset it to choose a model."
        )
    manifest = off_the_loop(lambda: _made_ready(name, settings))
    # The shipped model is not held to a version, so that an upgrade brings its new weights.
    db.write(_store_choice, "" if name == SHIPPED else manifest.version)
    return manifest


def model_in_use(settings: Settings) -> Model:
    """For commands, which neither make nor migrate a database just to ask it."""
    version = None
    if not settings.model and settings.has_database:
        version = _ask_database(settings)
    if version:
        return load_version(version, settings.models_dir)
    return load_model(settings.model or SHIPPED, settings.models_dir)


def chosen_version(session: Session) -> str | None:
    stored = session.get(SiteSetting, SETTING)
    return stored.value if stored else None


def _spawn(work: Callable[[], Result]) -> "AsyncResult[Result | ReadroomError]":
    def attempt() -> Result | ReadroomError:
        try:
            return work()
        except ReadroomError as error:  # raised in the pool, gevent would print it as a crash
            return error

    return gevent.get_hub().threadpool.spawn(attempt)


def _made_ready(name: str, settings: Settings) -> Manifest:
    model = (load_version if "@" in name else load_model)(name, settings.models_dir)
    if name != SHIPPED:  # the reader loads that one anyway
        verified_network(model)
    keep(model, settings.models_dir)
    return model.manifest


def _ask_database(settings: Settings) -> str | None:
    def ask(session: Session) -> str | None:
        return chosen_version(session) if revision_of(session) else None

    try:
        with closing(Database(settings)) as db:
            return db.read(ask)
    except DBAPIError as error:
        raise ReadroomError("The database cannot be asked which model is in use.") from error


def _store_choice(session: Session, version: str) -> None:
    session.merge(SiteSetting(name=SETTING, value=version))


def _running_versions(session: Session, /, **only: int) -> set[str]:
    return set(session.scalars(select(Lecture.model).filter_by(ended_at=None, **only)))
