"""Settings, from `READROOM_*` environment variables. None is needed for a first start."""

import os
import re
import secrets
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from readroom.errors import ReadroomError
from readroom.region import Region

DEFAULT_PORT = 8000
ORIGIN = re.compile(r"https?://[^/@?#\s]+/?", re.IGNORECASE)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="READROOM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("readroom"))
    database_url: str | None = None
    redis_url: str | None = Field(default=None, pattern="^(rediss?|unix)://")
    secret_key: str | None = Field(default=None, min_length=32)
    public_url: str | None = None
    region: Region | None = None
    proxies: int = Field(default=0, ge=0)  # how many stand between the learners and this server
    model: str | None = None  # gives the states, whichever model an admin has chosen
    retention_days: int = Field(default=30, ge=1, le=3650)  # of named data
    smtp_url: str | None = None
    mail_from: str | None = None
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    metrics_token: str | None = Field(default=None, min_length=16)
    log_level: Literal["info", "warning", "error"] = "info"
    # Where this machine reaches the server; `readroom serve` sets it.
    local_url: str = Field(
        default_factory=lambda: f"http://localhost:{os.environ.get('PORT', DEFAULT_PORT)}"
    )

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("region", mode="before")
    @classmethod
    def _region(cls, text: str | None) -> Region | None:
        return Region.parse(text) if text else None

    @field_validator("public_url")
    @classmethod
    def _origin_only(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not ORIGIN.fullmatch(url.strip()):
            raise ValueError("it should be like https://readroom.example.edu, with no path")
        return str(HttpUrl(url.strip())).rstrip("/")

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: str | None) -> str | None:
        parts = urlsplit(url or "")
        if url and not (parts.scheme in ("smtp", "smtps") and parts.hostname and parts.port != 0):
            raise ValueError("it should be like smtp://user:password@mail.example.edu:587")
        return url

    @field_validator("oidc_issuer")
    @classmethod
    def _issuer(cls, url: str | None) -> str | None:
        if url and not is_protected_url(url):
            raise ValueError("it should begin with https://")
        return url

    @model_validator(mode="after")
    def _together(self) -> Self:
        # Without a public URL, a mailed link would go wherever a request's Host header said.
        needs = {
            "redis_url": ("secret_key",),
            "smtp_url": ("mail_from", "public_url"),
            "oidc_issuer": ("oidc_client_id", "oidc_client_secret"),
        }
        if self.redis_url and not (self.database_url or "").startswith("postgres"):
            raise ReadroomError("READROOM_REDIS_URL needs a PostgreSQL READROOM_DATABASE_URL too.")
        for name, others in needs.items():
            if getattr(self, name) and (unset := [o for o in others if not getattr(self, o)]):
                raise ReadroomError(
                    f"READROOM_{name.upper()} needs READROOM_{unset[0].upper()} too."
                )
        return self

    @property
    def has_database(self) -> bool:
        return bool(self.database_url) or (self.data_dir / "readroom.db").exists()

    @property
    def models_dir(self) -> Path:
        return self.data_dir / "models"

    @property
    def base_url(self) -> str:
        return self.public_url or self.local_url

    def make_data_dir(self) -> Path:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ReadroomError(f"READROOM_DATA_DIR cannot be made: {error}") from error
        return self.data_dir

    def kept_secret_key(self) -> str:
        """The given key, or one that is made at the first start and kept in the data directory."""
        if self.secret_key:
            return self.secret_key
        file = self.make_data_dir() / "secret_key"
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_hex(32))
        return file.read_text()


def is_protected_url(url: str) -> bool:
    """HTTPS, or on this machine."""
    try:
        parsed = HttpUrl(url)
    except ValidationError:
        return False
    return parsed.scheme == "https" or parsed.host in ("localhost", "127.0.0.1")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise ReadroomError(f"READROOM_{str(first['loc'][0]).upper()}: {reason}.") from None
