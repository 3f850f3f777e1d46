"""Closed eyes and yawns, which photos rarely show, made by moving where a crop samples from.

Coordinates are in a picture's pixels, upright on the face. Each function takes the places that
the crop's pixels stand for, and returns the rows to read instead, and what to shade.
"""

import torch
from torch import Tensor

from readroom.training.draws import per_pixel

LASHES_EYE_WIDTHS = 0.1  # the lash line slides down whole, rather than smearing
LID_EYE_WIDTHS = 0.38  # the skin that stretches: up to the brow


def lower_lid(x: Tensor, y: Tensor, eye: Tensor, amount: Tensor) -> tuple[Tensor, Tensor]:
    """Slide one upper lid `amount` of the way (0 to 1) down to the lower lid.

    Also returns how much of each pixel the lashes cover, which show more as a lid comes down.
    """
    centre, lowest, width, gap = map(per_pixel, eye.unbind(dim=1))
    arch = (1 - ((x - centre) / (0.58 * width)) ** 2).clamp(min=0)
    upper = lowest - 0.35 * gap - 0.65 * gap * arch
    travel = per_pixel(amount) * gap * arch
    brow = upper - LID_EYE_WIDTHS * width
    edge = upper + travel
    stretched = ((y - brow) / (edge - LASHES_EYE_WIDTHS * width - brow)).clamp(0, 1)
    on_lid = (edge + 1 - y).clamp(0, 1)
    lashes = torch.exp(-(((y - edge) / (0.7 * LASHES_EYE_WIDTHS * width)) ** 2)) * arch.sqrt()
    return y - travel * stretched * on_lid, lashes * per_pixel(amount).clamp(max=1)


def drop_jaw(x: Tensor, y: Tensor, mouth: Tensor, drop: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Lower the jaw by `drop` pixels. Also returns how much of each pixel is inside the mouth,
    and how far down the opening it is (0 to 1)."""
    centre, lips, width = map(per_pixel, mouth.unbind(dim=1))
    drop = per_pixel(drop).clamp(min=1e-3)
    across = (x - centre) / width
    below = y - lips
    oval = (1 - (across / 0.5) ** 2).clamp(min=0).sqrt()
    top, bottom = drop * 0.3 * (1 - oval), drop * (0.3 + 0.7 * oval)
    inside = (below - top).clamp(0, 1) * (bottom - below).clamp(0, 1)

    parted = torch.minimum(below.clamp(min=0), bottom) - torch.minimum(below.clamp(min=0), top)
    cheeks = (below / (drop + 0.4 * width)).clamp(0, 1) * drop * (1 - oval)
    reach = torch.exp(-((across / 1.5) ** 4)) * (1 - (below / (4 * width)).clamp(0, 1) ** 2)
    return y - (parted + cheeks) * reach, inside, below / drop
