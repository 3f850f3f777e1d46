"""What rooms and webcams do to a face: light, things in the way, blur, noise and JPEG.

Crops are (example, row, column), from 0 to 1.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from readroom.training.draws import Draws, per_pixel

JPEG_BLOCK = 8


def degrade(crops: Tensor, from_head: Tensor, draw: Draws) -> Tensor:
    """`from_head` is each pixel's distance from the middle of the head; 1 is its outline."""
    side = torch.linspace(-1, 1, crops.shape[-1], device=crops.device)
    y, x = (axis[None] for axis in torch.meshgrid(side, side, indexing="ij"))
    crops = _surround(crops, from_head, draw)
    for _ in range(2):
        crops = _obstruct(crops, x, y, draw)
    crops = _blur(_relight(crops, from_head, x, y, draw), draw)
    # Every face is shown at every brightness, so that brightness cannot stand in for skin tone.
    level = torch.where(draw.chance(0.35), draw.uniform(0.06, 0.25), draw.uniform(0.25, 0.68))
    margin = crops.shape[-1] // 4
    exposure = (level / crops[:, margin:-margin, margin:-margin].mean(dim=(1, 2))).clamp(max=4)
    noise = draw.uniform(0, 1) ** 2 * (level / 4).clamp(max=0.035)
    crops = crops * per_pixel(exposure) + torch.randn_like(crops) * per_pixel(noise)
    return _jpeg(crops.clamp(0, 1), draw).clamp(0, 1)


def texture(crops: Tensor, draw: Draws) -> Tensor:
    """Something that is not a face: another crop's corner enlarged, or a plain tone."""
    corner = crops.shape[-1] // 3
    patch = crops.roll(1, dims=0)[:, None, :corner, :corner]
    patch = functional.interpolate(patch, crops.shape[1:], mode="bilinear")[:, 0]
    return torch.lerp(patch, per_pixel(draw.uniform(0, 1)), per_pixel(draw.uniform(0, 1) ** 2))


def _surround(crops: Tensor, from_head: Tensor, draw: Draws) -> Tensor:
    """Another room, hairstyle or head covering."""
    outside = ((from_head - per_pixel(draw.uniform(1.0, 1.4))) * 10).clamp(0, 1)
    return torch.lerp(crops, texture(crops, draw), outside * per_pixel(draw.chance(0.25)))


def _obstruct(crops: Tensor, x: Tensor, y: Tensor, draw: Draws) -> Tensor:
    """A hand, cup, headset or microphone: an oval at the face's edge or before the mouth."""
    bearing, reach = draw.uniform(-0.5, math.pi + 0.5), draw.uniform(0.6, 1.0)
    x, y = x - per_pixel(reach * bearing.cos()), y - per_pixel(reach * bearing.sin())
    turn = per_pixel(draw.uniform(0, math.pi))
    along = (x * turn.cos() + y * turn.sin()) / per_pixel(draw.uniform(0.2, 0.6))
    across = (y * turn.cos() - x * turn.sin()) / per_pixel(draw.uniform(0.04, 0.35))
    inside = ((1 - along**2 - across**2) * 6).clamp(0, 1)
    return torch.lerp(crops, texture(crops, draw), inside * per_pixel(draw.chance(0.13)))


def _relight(crops: Tensor, from_head: Tensor, x: Tensor, y: Tensor, draw: Draws) -> Tensor:
    crops = crops.clamp(min=1e-4) ** per_pixel(draw.normal(0.25).exp())
    lamp = torch.tanh(x * per_pixel(draw.normal(2)) + y * per_pixel(draw.normal(1)))
    crops = crops * (1 + lamp * per_pixel(draw.uniform(0, 0.7) * draw.chance(0.5)))
    window = ((from_head - 1.1) * 4).clamp(0, 1)
    backlit = torch.lerp(crops * per_pixel(draw.uniform(0.25, 0.6)) + 0.05, crops + 0.5, window)
    return torch.where(per_pixel(draw.chance(0.08)), backlit, crops)


def _blur(crops: Tensor, draw: Draws) -> Tensor:
    """Soft focus, movement and distance: a Gaussian of its own for each crop and axis."""
    taps = torch.arange(-4, 5, device=crops.device)
    width = torch.where(draw.chance(0.3), draw.uniform(0.4, 1.4), 0.2)
    blurred = crops[None]
    for shape, padding in (((9, 1), (0, 0, 4, 4)), ((1, 9), (4, 4, 0, 0))):
        kernel = (-0.5 * (taps / (width * draw.uniform(0.7, 1.3))[:, None]) ** 2).softmax(dim=1)
        padded = functional.pad(blurred, padding, mode="replicate")
        blurred = functional.conv2d(padded, kernel.view(-1, 1, *shape), groups=draw.count)
    return blurred[0]


def _jpeg(crops: Tensor, draw: Draws) -> Tensor:
    """Round each block's cosine transform, as JPEG does, more coarsely for finer detail."""
    order = torch.arange(JPEG_BLOCK, device=crops.device)
    cosines = torch.cos((2 * order + 1) * order[:, None] * math.pi / (2 * JPEG_BLOCK))
    cosines = functional.normalize(cosines, dim=1)
    blocks = crops.shape[-1] // JPEG_BLOCK
    transform = torch.block_diag(*[cosines] * blocks)
    coarseness = (1 + 0.6 * (order + order[:, None])).repeat(blocks, blocks)
    step = coarseness * per_pixel(draw.uniform(0.05, 1) ** 2 * 12 / 255)
    spectrum: Tensor = (transform @ crops @ transform.T / step).round() * step
    restored: Tensor = transform.T @ spectrum @ transform
    return restored
