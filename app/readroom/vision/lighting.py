"""What a thumbnail tells: where a picture has changed, and why it may show no face.

Why is asked only after the search has failed: a limit on a found face's brightness would fall
hardest on dark skin.
"""

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.vision.reading import Region, Unknown

THUMBNAIL_PX = (16, 12)  # coarse enough to average sensor noise away
CHANGED_LEVELS = 8  # in any one cell; noise moves a cell by 1 or 2
FLAT_LEVELS = 12  # a finger or a shutter leaves no more contrast than this
DARK_LEVEL = 60  # for the brightest tenth of the picture
WINDOW_LEVEL, SILHOUETTE_LEVEL = 200, 75


def thumbnail(grey: MatLike) -> MatLike:
    return cv2.resize(grey, THUMBNAIL_PX, interpolation=cv2.INTER_AREA)


def changed_region(before: MatLike, now: MatLike) -> Region | None:
    """Where two thumbnails differ, with room around it for the rest of a face."""
    x, y, width, height = cv2.boundingRect(
        (cv2.absdiff(before, now) > CHANGED_LEVELS).astype(np.uint8)
    )
    if not width:
        return None
    cells = np.array([x - 1, y - 1, x + width + 1, y + height + 1]) / (THUMBNAIL_PX * 2)
    return Region(*cells.clip(0, 1).tolist())


def diagnose(thumb: MatLike) -> Unknown:
    levels = np.sort(thumb, axis=None).tolist()
    darkest, bright, brightest = levels[0], levels[len(levels) * 9 // 10], levels[-1]
    if brightest - darkest < max(3, min(FLAT_LEVELS, brightest / 2)):
        return Unknown.COVERED
    if bright < DARK_LEVEL:
        return Unknown.TOO_DARK
    if bright > WINDOW_LEVEL and thumb[4:10, 6:10].mean() < SILHOUETTE_LEVEL:
        return Unknown.BACKLIT
    return Unknown.OUT_OF_VIEW
