"""A pretend webcam: real pictures or videos, as the frames that a learner's page would send."""

import math
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import simplejpeg
from cv2.typing import MatLike

from readroom.vision import footage

FRAME_PX = (320, 240)
JPEG_QUALITY = 70  # as the learner's page encodes
SENSOR_NOISE_LEVELS = 2.0
DIM_BRIGHTNESS, DIM_NOISE_LEVELS = 0.35, 4.0
SWAY_WIDTHS, SWAY_DEGREES, SWAY_PERIOD_S = 0.012, 1.5, 10

# The public-domain portrait that scikit-image ships, and its head and shoulders.
PORTRAIT = "astronaut.png"
PORTRAIT_WINDOW = np.s_[0:270, 45:405]

Item = TypeVar("Item")


def sources(faces: Path | None) -> list[str | None]:
    """One for each file in `faces`; None stands for the portrait."""
    return [*footage.list_footage(str(faces))] if faces else [None]


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, from the whole length of `items` and not only its start."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]


def replay(frames: Sequence[bytes]) -> Iterator[bytes]:
    """There and back without end, so that a video has no jump where it starts again."""
    return cycle([*frames, *frames[-2:0:-1]])


def portrait() -> MatLike:
    return footage.read_still(str(files("skimage") / "data" / PORTRAIT))[PORTRAIT_WINDOW]


def record(
    source: str | None, seconds: int, seed: int, size: tuple[int, int] = FRAME_PX
) -> list[bytes]:
    """At most `seconds` JPEG frames, a second apart. A still is given movement and sensor noise."""
    random = np.random.default_rng(seed)
    if source and not footage.is_still(source):
        pictures = [framed(p, size) for _, p in islice(footage.sample_video(source, 1), seconds)]
        if len(pictures) > 1:
            return [encode(picture) for picture in pictures]
        still = pictures[0]
    else:
        still = framed(footage.read_still(source) if source else portrait(), size)
    phase = random.uniform(0, SWAY_PERIOD_S)
    return [encode(with_noise(swayed(still, phase + t), random)) for t in range(seconds)]


def framed(picture: MatLike, size: tuple[int, int] = FRAME_PX) -> MatLike:
    """The whole picture, as large as fits, with its edges drawn out to fill the frame."""
    scale = min(size[0] / picture.shape[1], size[1] / picture.shape[0])
    fitted = tuple(max(1, round(side * scale)) for side in picture.shape[1::-1])
    picture = cv2.resize(picture, fitted, interpolation=cv2.INTER_AREA)
    wide, high = size[0] - fitted[0], size[1] - fitted[1]
    margins = (high // 2, high - high // 2, wide // 2, wide - wide // 2)
    return cv2.copyMakeBorder(picture, *margins, cv2.BORDER_REPLICATE)


def with_noise(picture: MatLike, random: np.random.Generator, dim: bool = False) -> MatLike:
    gain, levels = (DIM_BRIGHTNESS, DIM_NOISE_LEVELS) if dim else (1.0, SENSOR_NOISE_LEVELS)
    noise = random.standard_normal((*picture.shape[:2], 1), np.float32) * levels
    return (picture.astype(np.float32) * gain + noise).clip(0, 255).round().astype(np.uint8)


def encode(bgr: MatLike) -> bytes:
    return bytes(simplejpeg.encode_jpeg(np.ascontiguousarray(bgr), JPEG_QUALITY, "BGR", "420"))


def swayed(picture: MatLike, at: float) -> MatLike:
    height, width = picture.shape[:2]
    angle = 2 * math.pi * at / SWAY_PERIOD_S
    move = cv2.getRotationMatrix2D((width / 2, height / 2), SWAY_DEGREES * math.sin(angle), 1)
    move[:, 2] += np.array([math.cos(angle), math.sin(2 * angle) / 2]) * SWAY_WIDTHS * width
    return cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
