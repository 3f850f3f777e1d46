"""The rubric: the levels that the four branches learn from visible signs. Never run live."""

from collections.abc import Mapping

import torch
from torch import Tensor

from readroom.vision.reading import TOP_LEVEL


def ramp(value: Tensor, start: float, full: float) -> Tensor:
    return ((value - start) / (full - start)).clamp(0, 1)


def rubric(now: Mapping[str, Tensor], rest: Mapping[str, Tensor]) -> Tensor:
    """Boredom, engagement, confusion and frustration (0 to 3), from cues now and at rest."""
    yaw, pitch = now["yaw"] - rest["yaw"], now["pitch"] - rest["pitch"]
    sight = yaw + now["gaze"] - rest["gaze"]
    aside = torch.maximum(ramp(yaw.abs(), 22, 42), 0.7 * ramp(sight.abs(), 32, 52))
    up, down = ramp(pitch, 28, 55), ramp(-pitch, 18, 42)
    away = torch.stack([aside, 0.8 * up, 0.3 * down]).amax(dim=0)  # down is often writing

    serious = 1 - now["smile"]  # a smile narrows the eyes and opens the mouth
    shut = ramp(now["eyes_closed"] - rest["eyes_closed"].clamp(max=0.3), 0.3, 0.65)
    droop = ramp(1 - now["eye_opening"] / rest["eye_opening"].clamp(min=0.01), 0.35, 0.7)
    sleepy = torch.maximum(shut * (0.6 + 0.4 * serious), 0.5 * droop * serious)
    sleepy = sleepy * (1 - ramp(-pitch, 22, 38))  # lids follow the eyes down to the page
    gape = ramp(now["mouth_open"], 0.6, 0.8)  # wider than a laugh, whatever it looks like
    yawn = ramp(now["mouth_open"], 0.42, 0.72) * torch.maximum(serious, gape)

    def frowning(sign: str) -> Tensor:
        unusual = ramp(now[sign] - rest[sign].clamp(0, 1.5), -0.5, 2.8) ** 4  # the very top only
        return unusual * (1 - ramp(yaw.abs(), 35, 50)) * (1 - shut)

    boredom = torch.stack([0.7 * away, sleepy, 0.8 * yawn]).amax(dim=0)
    engagement = (1 - torch.maximum(away, sleepy)) * (1 - 0.4 * yawn)
    return TOP_LEVEL * torch.stack(
        [boredom, engagement, frowning("puzzlement"), frowning("frown")], dim=1
    )
