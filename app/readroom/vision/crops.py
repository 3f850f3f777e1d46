"""Cutting out a face, the same way for training and for a live frame."""

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.vision.models import CropFormat
from readroom.vision.reading import Box


def crop_as(wanted: CropFormat, picture: MatLike, face: Box) -> MatLike:
    if wanted.sides is None:
        return squeezed(picture, wanted.px)
    return crop(picture, face._replace(y=face.y - wanted.rise * face.side), wanted.sides, wanted.px)


def crop(picture: MatLike, box: Box, sides: float, px: int) -> MatLike:
    """A square `sides` times as wide as the box. Past the picture, its edge is drawn out."""
    step = box.side * sides / px
    corner = (px - 1) / 2 * step + 0.5  # OpenCV counts from a pixel's middle, boxes from its edge
    to_picture = np.array([[step, 0, box.x - corner], [0, step, box.y - corner]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        picture, to_picture, (px, px), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def squeezed(picture: MatLike, px: int) -> MatLike:
    """The whole picture as a square."""
    return cv2.resize(picture, (px, px), interpolation=cv2.INTER_AREA)
