"""Drawn clutter, as examples of "not a face".

What lies behind a portrait is mostly out of focus, while a webcam sees furniture with sharp edges.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

DRAWN_PX = 448  # larger than it is used, so that edges come out smooth
SHAPES = (6, 70)


def draw_clutter(seed: int) -> NDArray[np.uint8]:
    """Overlapping shaded shapes of every size, as a room's objects are."""
    random = np.random.default_rng(seed)
    picture = _surface(random)
    sizes = DRAWN_PX * np.exp(random.uniform(-3.8, -0.7, random.integers(*SHAPES)))
    for size in sorted(sizes, reverse=True):
        np.copyto(picture, _surface(random), where=_shape(random, size) > 0)
    return picture.clip(0, 255).astype(np.uint8)


def _surface(random: np.random.Generator) -> NDArray[np.float32]:
    """Smooth shading, with a grain that may run one way, as wood's and cloth's do."""

    def ripples(finest: int, strength: float) -> NDArray[np.float32]:
        coarse = random.standard_normal(random.integers(2, finest, 2), np.float32) * strength
        return np.asarray(cv2.resize(coarse, (DRAWN_PX, DRAWN_PX), interpolation=cv2.INTER_CUBIC))

    return ripples(8, 25) + ripples(90, 16 * random.random() ** 2) + float(random.uniform(15, 240))


def _shape(random: np.random.Generator, size: float) -> NDArray[np.uint8]:
    mask = np.zeros((DRAWN_PX, DRAWN_PX), np.uint8)
    centre = random.uniform(0, DRAWN_PX, 2)
    corners = (centre + random.normal(0, size, (random.integers(3, 6), 2))).astype(np.int32)
    frame = (centre.tolist(), (size * random.uniform(0.3, 2, 2)).tolist(), random.uniform(0, 180))
    thickness = int(random.integers(2, 12))
    match random.integers(5):
        case 0:
            cv2.ellipse(mask, frame, 1, random.choice([cv2.FILLED, cv2.FILLED, thickness]))
        case 1:
            cv2.fillPoly(mask, [cv2.boxPoints(frame).astype(np.int32)], 1)
        case 2:
            cv2.fillPoly(mask, [corners], 1)
        case 3:
            cv2.polylines(mask, [corners], False, 1, thickness)
        case _:  # legs, stalks and spokes
            for corner in corners:
                cv2.line(mask, centre.astype(int).tolist(), corner.tolist(), 1, thickness)
    return mask
