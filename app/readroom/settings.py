"""Settings, from `READROOM_*` environment variables. None is needed for a first start."""

import os
import re
import secrets
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from readroom.errors import ReadroomError
from readroom.region import Region

DEFAULT_PORT = 8000
ORIGIN = re.compile(r"https?://[^/@?#\s]+/?", re.IGNORECASE)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="READROOM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("readroom"))
    database_url: str | None = None
    secret_key: str | None = Field(default=None, min_length=32)
    public_url: str | None = None
    region: Region | None = None
    proxies: int = Field(default=0, ge=0)  # how many stand between the learners and this server
    model: str | None = None  # gives the states, whichever model an admin has chosen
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


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise ReadroomError(f"READROOM_{str(first['loc'][0]).upper()}: {reason}.") from None
