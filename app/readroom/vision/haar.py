"""Haar cascades as a proposer of boxes: eager, because the network has the last word."""

import math
import threading
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.vision.frames import READ_PX, fit
from readroom.vision.reading import Box, Region

# Long and short side. A face at arm's length is then twice a cascade's window.
SEARCH_PX = (240, 120)
CASCADES = Path(cv2.__file__).with_name("data")
WINDOW_PX = 20
SMALLEST_PROFILE_PX = 30  # smaller windows are over half the cost of a cascade
SCALE_STEP = 1.15
SAME_PLACE_SIDES = 0.25  # hits this close are one proposal; a face gives dozens
SAME_SIZE_LOG = 0.35
MOST_PROPOSALS = 6  # per cascade, best supported first

_threads_own = threading.local()


class Proposer:
    """Not for sharing between threads: a shared cascade crashes the process."""

    def __init__(self) -> None:
        self._frontal = cv2.CascadeClassifier(str(CASCADES / "haarcascade_frontalface_alt2.xml"))
        self._profile = cv2.CascadeClassifier(str(CASCADES / "haarcascade_profileface.xml"))
        # Local contrast is what finds dark skin in dim light as often as light skin.
        self._contrast = cv2.createCLAHE(clipLimit=2.0, tileGridSize=(2, 2))

    def rounds(self, grey: MatLike, region: Region) -> Iterator[list[Box]]:
        """Frontal proposals and then profiles, lazily, so that a caller can stop at a face."""
        small, scale = fit(grey, *SEARCH_PX)
        left, top, right, bottom = np.multiply(region, small.shape[::-1] * 2).round().astype(int)
        part, corner = self._contrast.apply(small)[top:bottom, left:right], np.array([left, top, 0])
        if min(part.shape) < WINDOW_PX:
            return
        yield _merge((_hits(self._frontal, part) + corner) * scale)
        mirrored = _hits(self._profile, cv2.flip(part, 1), SMALLEST_PROFILE_PX)
        mirrored[:, 0] = part.shape[1] - mirrored[:, 0]
        profiles = np.vstack([_hits(self._profile, part, SMALLEST_PROFILE_PX), mirrored])
        yield _merge((profiles + corner) * scale)

    def distant(self, grey: MatLike) -> list[Box]:
        """Frontal faces too small for `rounds`. It costs more than both of those."""
        fine, scale = fit(grey, *READ_PX)
        return _merge(_hits(self._frontal, self._contrast.apply(fine), most=2 * WINDOW_PX) * scale)


def papers_box(bgr: MatLike) -> Box | None:
    """The papers' finder: the default frontal cascade on the whole picture. The largest face."""
    if not hasattr(_threads_own, "cascade"):
        file = CASCADES / "haarcascade_frontalface_default.xml"
        _threads_own.cascade = cv2.CascadeClassifier(str(file))
    found = _threads_own.cascade.detectMultiScale(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), 1.1, 5)
    corners = np.reshape(found, (-1, 4)).tolist()
    boxes = sorted(Box(x + side / 2, y + side / 2, side) for x, y, side, _ in corners)
    return max(boxes, key=lambda box: box.side, default=None)


def _hits(
    cascade: cv2.CascadeClassifier, picture: MatLike, least: int = 0, most: int = 0
) -> np.ndarray:
    """Centre and side of every window that passes, from `least` to `most` pixels (0: any)."""
    found = cascade.detectMultiScale(
        picture, SCALE_STEP, 0, minSize=(least, least), maxSize=(most, most)
    )
    corners = np.reshape(found, (-1, 4))
    return np.column_stack([corners[:, :2] + corners[:, 2:] / 2, corners[:, 2]])


def _merge(hits: np.ndarray) -> list[Box]:
    clusters: list[list[Box]] = []
    # Sorted, because OpenCV's order varies between runs.
    for hit in map(Box._make, sorted(hits.tolist())):
        for cluster in clusters:
            first = cluster[0]
            if (
                hit.distance(first) < SAME_PLACE_SIDES
                and abs(math.log(hit.side / first.side)) < SAME_SIZE_LOG
            ):
                cluster.append(hit)
                break
        else:
            clusters.append([hit])
    clusters.sort(key=len, reverse=True)
    return [Box(*np.mean(cluster, axis=0).tolist()) for cluster in clusters[:MOST_PROPOSALS]]
