"""Labelled faces as the trainer reads them: one .npz a split, pictures inside as WebP."""

from dataclasses import dataclass, fields
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from readroom.datasets.mesh import Floats
from readroom.errors import ReadroomError

PICTURE_PX = 224
WEBP_QUALITY = 85
YAWN_GAP_SIDES = 0.3  # the lip gap at which `mouth_open` is 1


@dataclass(frozen=True)
class Faces:
    """One row a picture, but for `decoys`. NaN marks what nobody could label."""

    pictures: NDArray[np.uint8]  # grey, PICTURE_PX square
    box: Floats  # centre x, centre y, side; far outside a picture that has no face
    cues: Floats  # columns as in `Cues`; the shifts are 0 where the box is exact
    roll: Floats  # this and the next two as in `mesh.Measurements`
    eyes: Floats
    mouth: Floats
    face_weight: Floats  # how often to draw the face
    background_weight: Floats  # how often to draw from around it; 0 when others are in view
    decoys: Floats  # Haar's false proposals: picture, centre x, centre y, side

    def save(self, path: Path) -> None:
        encoded = [
            cv2.imencode(".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, WEBP_QUALITY])[1]
            for picture in self.pictures
        ]
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["pictures"] = np.concatenate(encoded)
        np.savez(path, ends=np.cumsum([len(picture) for picture in encoded]), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Faces":
        if not path.is_file():
            raise ReadroomError(f"{path} is missing; `readroom data prepare faces` makes it.")
        with np.load(path) as saved:
            arrays = dict(saved)
        encoded = np.split(arrays["pictures"], arrays.pop("ends")[:-1])
        arrays["pictures"] = np.array([cv2.imdecode(e, cv2.IMREAD_GRAYSCALE) for e in encoded])
        return cls(**arrays)
