"""The ShuffleNet paper's augmentation (crop, stretch, rotate, distort, relight), and mirroring."""

import cv2
import numpy as np

from readroom.datasets.clips import Pixels, channels_first
from readroom.datasets.cropping import KEPT_PX, MIDDLE_PX

MOST_SHIFT = 0.06  # of the crop's side
LOG_ZOOM = (-0.15, 0.08)
MOST_LOG_STRETCH = 0.08
MOST_ROLL_RADIANS = 0.2
MOST_DISTORTION = 0.03  # of each corner by itself
MOST_LOG_GAMMA = 0.35
GAIN = (0.45, 1.2)

CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
TONES = np.linspace(0, 1, 256)


def augmented(picture: Pixels, px: int, mirror: bool, random: np.random.Generator) -> Pixels:
    """A crop from around the middle of a kept picture, as (colour, row, column)."""
    shift_x, shift_y, stretch, roll, gamma = random.uniform(-1, 1, 5)
    roll *= MOST_ROLL_RADIANS
    scale = np.exp(random.uniform(*LOG_ZOOM) + MOST_LOG_STRETCH * np.array([stretch, -stretch]))
    turn = np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    corners = CORNERS * (-1 if mirror else 1, 1) + MOST_DISTORTION * random.uniform(-1, 1, (4, 2))
    corners = corners * scale @ turn + MOST_SHIFT * np.array([shift_x, shift_y])
    there = (corners * MIDDLE_PX / KEPT_PX + 0.5) * len(picture) - 0.5
    here = (CORNERS + 0.5) * px - 0.5
    move = cv2.getPerspectiveTransform(there.astype(np.float32), here.astype(np.float32))
    moved = cv2.warpPerspective(picture, move, (px, px), borderMode=cv2.BORDER_REPLICATE)
    tones = 255 * random.uniform(*GAIN) * TONES ** np.exp(MOST_LOG_GAMMA * gamma)
    return channels_first(cv2.LUT(moved, tones.clip(0, 255).astype(np.uint8)))
