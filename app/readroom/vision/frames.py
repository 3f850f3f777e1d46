"""Frames: the limits on what a browser may send, and decoding at the size that the reader needs."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import simplejpeg
from cv2.typing import MatLike

from readroom.errors import Refused

MOST_BYTES = 200 * 1024
MOST_PX = (1920, 1080)  # either way up
READ_PX = (480, 240)  # the longest long and short side worth keeping; webcam frames are within it

# The reader's threads each take a core; a pool inside OpenCV would only fight them for it.
cv2.setNumThreads(1)


@dataclass(frozen=True, slots=True)
class Frame:
    grey: MatLike
    scale: float  # the original's pixels to one of `grey`
    rgb: Callable[[], MatLike]  # at the original's size; only a colour model pays for it


def check_frame(jpeg: object) -> bytes:
    """Refuse a frame from its length and header alone, before any of it is decoded."""
    if not isinstance(jpeg, bytes):
        raise _not_a_picture()
    if len(jpeg) > MOST_BYTES:
        message = f"A frame may be {MOST_BYTES // 1024} KB at most; this is {len(jpeg):,} bytes."
        raise Refused("too_large", message)
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(jpeg)
    except (ValueError, KeyError) as error:  # KeyError: a subsampling that it has no name for
        raise _not_a_picture() from error
    if max(width, height) > MOST_PX[0] or min(width, height) > MOST_PX[1]:
        message = f"A frame may be {MOST_PX[0]}×{MOST_PX[1]} at most; this is {width}×{height}."
        raise Refused("too_many_pixels", message)
    return jpeg


def decode_frame(jpeg: bytes) -> Frame:
    """Decode a frame that has passed `check_frame`."""
    try:
        grey = simplejpeg.decode_jpeg(jpeg, "GRAY", fastdct=True)[..., 0]
    except ValueError as error:
        raise _not_a_picture() from error
    return _frame(grey, lambda: simplejpeg.decode_jpeg(jpeg, "RGB"))


def frame_from_picture(bgr: MatLike) -> Frame:
    return _frame(
        cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), lambda: cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
    )


def fit(picture: MatLike, long_px: int, short_px: int) -> tuple[MatLike, float]:
    """Resize to just within the given sides. Also returns old pixels to a new one."""
    height, width = picture.shape[:2]
    scale = max(max(width, height) / long_px, min(width, height) / short_px)
    size = max(1, round(width / scale)), max(1, round(height / scale))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA), scale


def _frame(grey: MatLike, rgb: Callable[[], MatLike]) -> Frame:
    if max(grey.shape) <= READ_PX[0] and min(grey.shape) <= READ_PX[1]:
        return Frame(grey, 1.0, rgb)
    return Frame(*fit(grey, *READ_PX), rgb)


def _not_a_picture() -> Refused:
    return Refused("not_a_picture", "A frame must be a whole JPEG picture, sent as binary.")
