"""Haar cascades as a proposer of boxes: eager, because the network has the last word."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.vision.frames import fit
from readroom.vision.reading import Box

SEARCH_PX = (240, 120)  # long and short side: a face at arm's length is twice a cascade's window
CASCADES = Path(cv2.__file__).with_name("data")
SCALE_STEP = 1.15
SAME_PLACE_SIDES = 0.25  # hits this close are one proposal; a face gives dozens
SAME_SIZE_LOG = 0.35
MOST_PROPOSALS = 6  # per cascade, best supported first


class Proposer:
    """Not for sharing between threads: a shared cascade crashes the process."""

    def __init__(self) -> None:
        self._frontal = cv2.CascadeClassifier(str(CASCADES / "haarcascade_frontalface_alt2.xml"))
        self._profile = cv2.CascadeClassifier(str(CASCADES / "haarcascade_profileface.xml"))
        # Local contrast is what finds dark skin in dim light as often as light skin.
        self._contrast = cv2.createCLAHE(clipLimit=2.0, tileGridSize=(2, 2))

    def rounds(self, grey: MatLike) -> Iterator[list[Box]]:
        """Frontal proposals and then profiles, lazily, so that a caller can stop at a face."""
        small, scale = fit(grey, *SEARCH_PX)
        small = self._contrast.apply(small)
        yield _merge(_hits(self._frontal, small) * scale)
        mirrored = _hits(self._profile, cv2.flip(small, 1))
        mirrored[:, 0] = small.shape[1] - mirrored[:, 0]
        yield _merge(np.vstack([_hits(self._profile, small), mirrored]) * scale)


def _hits(cascade: cv2.CascadeClassifier, small: MatLike) -> np.ndarray:
    corners = np.reshape(cascade.detectMultiScale(small, SCALE_STEP, minNeighbors=0), (-1, 4))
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
