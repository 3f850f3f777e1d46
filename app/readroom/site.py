"""One running readroom: what its views, socket events and commands all work with."""

from dataclasses import dataclass
from typing import cast

from flask import current_app, request
from sqlalchemy.orm import Session
from werkzeug.local import LocalProxy

from readroom.bus import Bus
from readroom.db.database import Database
from readroom.db.tables import SiteSetting
from readroom.region import Region
from readroom.served_models import ServedModels
from readroom.settings import Settings


@dataclass(frozen=True)
class Site:
    settings: Settings
    db: Database
    bus: Bus
    models: ServedModels

    @property
    def model_version(self) -> str:
        """For a lecture that starts now."""
        return self.models.chosen()[0]

    def link_base(self) -> str:
        """For links that others will open. Without a public URL, the address this page came by."""
        return self.settings.public_url or request.host_url.rstrip("/")

    def region(self) -> Region | None:
        return self.settings.region or self.db.read(stored_region)

    def allows_cameras(self) -> bool:
        """Only once somebody has said that the learners are outside the EU and EEA."""
        return self.region() == Region.OTHER


def store_region(session: Session, region: Region) -> None:
    session.merge(SiteSetting(name="region", value=region))


def stored_region(session: Session) -> Region | None:
    stored = session.get(SiteSetting, "region")
    return Region(stored.value) if stored else None


site = cast(Site, LocalProxy(lambda: current_app.extensions["site"]))
