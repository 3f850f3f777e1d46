"""Pictures and videos on disk, as timed pictures."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.errors import ReadroomError

STILLS = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm"}
)
VIDEOS = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".mpg", ".mpeg", ".wmv"}
)

DECLARED_SLACK_S = 2  # a container's length is only an estimate

# We report a damaged file ourselves, in one line.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def list_footage(path: str) -> list[str]:
    """The file itself, or the pictures and videos below a folder, spelled from `path` as given."""
    if not os.path.isdir(path):
        if not os.path.exists(path):
            raise ReadroomError(f"{path} does not exist.")
        return [path]
    found = sorted(
        os.path.join(path, file.relative_to(path))
        for file in Path(path).rglob("[!.]*")
        if file.suffix.lower() in STILLS | VIDEOS and file.is_file()
    )
    if not found:
        raise ReadroomError(f"{path} holds no pictures or videos.")
    return found


def is_still(path: str) -> bool:
    return Path(path).suffix.lower() in STILLS


def pictures(path: str, fps: float) -> Iterator[tuple[float, MatLike]]:
    """As `sample_video`, but of a still too."""
    return iter([(0.0, read_still(path))]) if is_still(path) else sample_video(path, fps)


def read_still(path: str) -> MatLike:
    """In BGR, turned upright if its camera noted a rotation."""
    # Not imread, which takes a file that was cut short and fills the rest with grey.
    data = np.fromfile(path, np.uint8)
    picture = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
    if picture is None:
        raise _unreadable(path)
    return picture


def sample_video(path: str, fps: float) -> Iterator[tuple[float, MatLike]]:
    """The first picture in each 1/`fps` of a second, with its time."""
    # Absolute, so that FFmpeg cannot take a name with a colon for a network address.
    video = cv2.VideoCapture(os.path.abspath(path), cv2.CAP_FFMPEG)
    next_slot, at = 0, 0.0
    declared_s = video.get(cv2.CAP_PROP_FRAME_COUNT) / (video.get(cv2.CAP_PROP_FPS) or math.inf)
    try:
        while video.grab():
            at = max(0.0, video.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            slot = math.floor(at * fps + 1e-6)
            if slot >= next_slot and (picture := video.retrieve()[1]) is not None:
                next_slot = slot + 1
                yield at, picture
    finally:
        video.release()
    if next_slot == 0:
        raise _unreadable(path)
    if at < 0.9 * declared_s - DECLARED_SLACK_S:
        raise ReadroomError(f"{path} breaks off after {at:.0f} s of {declared_s:.0f} s.")


def _unreadable(path: str) -> ReadroomError:
    return ReadroomError(f"{path} cannot be read as a picture or a video.")
