"""From one clip or picture to the crops that are kept of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import simplejpeg
from cv2.typing import MatLike

from readroom.datasets.choices import CropBy
from readroom.vision import footage
from readroom.vision.crops import crop, squeezed
from readroom.vision.frames import frame_from_picture
from readroom.vision.haar import papers_box
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import Box, Reading, Resting
from readroom.vision.track import Track

FRAMES_A_SECOND = 1  # as in a live class; neighbouring frames are nearly the same picture
# A model's crop is the middle of what is kept. The margin is for augmentation to move into.
KEPT_PX, MIDDLE_PX = 256, 224
FINDER_SIDES = 1.35  # as the shipped network's, so that it can be fine-tuned on these crops
JPEG_QUALITY = 90


class Place(NamedTuple):
    """Where the middle lies on the finder's box, as in `CropFormat`."""

    sides: float
    rise: float


@dataclass(frozen=True)
class Crop:
    jpeg: bytes
    pose: Resting | None  # the cues that a resting pose is made of, if the finder saw the face
    place: Place | None


def crop_file(reader: Reader, file: Path, crop_by: CropBy) -> list[Crop]:
    track, crops = Track(), []
    for at, bgr in footage.pictures(str(file), FRAMES_A_SECOND):
        (outcome,) = reader.read([Sighting(frame_from_picture(bgr), track, at)])
        box, pose = None, None
        if isinstance(outcome, Reading):
            box = outcome.box
            pose = Resting(*(getattr(outcome.cues, cue) for cue in Resting._fields))
        if crop_by == CropBy.NONE:
            margin = [(KEPT_PX - MIDDLE_PX) // 2] * 2
            whole = np.pad(squeezed(bgr, MIDDLE_PX), [margin, margin, [0, 0]], "edge")
            crops.append(Crop(_encode(whole), pose, None))
        elif middle := _middle(bgr, box, crop_by):
            place = Place(middle.side / box.side, (box.y - middle.y) / box.side) if box else None
            crops.append(Crop(_encode(_around(bgr, middle)), pose, place))
    return crops


def _middle(bgr: MatLike, found: Box | None, crop_by: CropBy) -> Box | None:
    if crop_by == CropBy.HAAR:
        return papers_box(bgr)
    return found._replace(side=found.side * FINDER_SIDES) if found else None


def _around(bgr: MatLike, middle: Box) -> MatLike:
    """A large face is cut at its own size and then shrunk, which averages rather than skips."""
    sides = KEPT_PX / MIDDLE_PX
    kept = crop(bgr, middle, sides, max(KEPT_PX, round(middle.side * sides)))
    return cv2.resize(kept, (KEPT_PX, KEPT_PX), interpolation=cv2.INTER_AREA)


def _encode(bgr: MatLike) -> bytes:
    return bytes(simplejpeg.encode_jpeg(bgr, JPEG_QUALITY, "BGR", "420"))
