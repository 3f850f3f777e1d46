"""Prepared clips, as training and evaluation read them: `clips.json`, and the crops it lists."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import simplejpeg
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from readroom.datasets.choices import CropBy
from readroom.datasets.crop_store import CropStore
from readroom.datasets.cropping import KEPT_PX, MIDDLE_PX
from readroom.errors import ReadroomError
from readroom.vision.crops import crop, crop_as
from readroom.vision.models import CropFormat
from readroom.vision.reading import Box, Resting

CATALOGUE = "clips.json"

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Clip:
    name: str
    file: str
    person: str
    split: str
    levels: tuple[int, ...]  # of the catalogue's `states`
    crops: tuple[int, ...]  # in the store


@dataclass(frozen=True)
class Catalogue:
    origin: str
    states: tuple[str, ...]
    crop_by: CropBy
    sides: float | None  # as in `CropFormat`
    resting: dict[str, Resting]  # by person
    clips: list[Clip]
    rise: float = 0.0  # as in `CropFormat`

    def write(self, folder: Path) -> None:
        partial = folder / f"{CATALOGUE}.partial"
        partial.write_bytes(TypeAdapter(Catalogue).dump_json(self))
        partial.replace(folder / CATALOGUE)


class Clips:
    def __init__(self, folder: Path) -> None:
        path = folder / CATALOGUE
        if not path.is_file():
            raise ReadroomError(f"{path} is missing; `readroom data prepare` makes it.")
        text = path.read_bytes()
        try:
            self.catalogue = TypeAdapter(Catalogue).validate_json(text)
        except ValidationError as error:
            raise ReadroomError(f"{path} is damaged; run `readroom data prepare` again.") from error
        self.fingerprint = hashlib.sha256(text).hexdigest()[:12]
        self._store = CropStore(folder)

    def split(self, name: str) -> list[Clip]:
        return [clip for clip in self.catalogue.clips if clip.split == name]

    def levels(self, clips: Sequence[Clip], states: Sequence[str]) -> NDArray[np.int64]:
        """A row a clip, and a column for each of `states`."""
        columns = [self.catalogue.states.index(state) for state in states]
        return np.array([clip.levels for clip in clips], np.int64)[:, columns]

    def picture(self, crop_id: int, colour: bool, least_px: int) -> Pixels:
        """All that was kept, in RGB or grey, decoded just large enough for a `least_px` middle."""
        least = round(least_px * KEPT_PX / MIDDLE_PX)
        picture: Pixels = simplejpeg.decode_jpeg(
            self._store.jpeg(crop_id), "RGB" if colour else "GRAY", min_width=least
        )
        return picture

    def crop(self, crop_id: int, wanted: CropFormat) -> Pixels:
        """As a model of that format gets it live: (colour, row, column)."""
        picture = self.picture(crop_id, wanted.colour, wanted.px)
        centre, middle = len(picture) / 2, len(picture) * MIDDLE_PX / KEPT_PX
        if self.catalogue.sides is None:
            return channels_first(crop(picture, Box(centre, centre, middle), 1, wanted.px))
        side = middle / self.catalogue.sides
        face = Box(centre, centre + self.catalogue.rise * side, side)
        return channels_first(crop_as(wanted, picture, face))


def channels_first(picture: cv2.typing.MatLike) -> Pixels:
    return np.atleast_3d(np.asarray(picture, np.uint8)).transpose(2, 0, 1)
