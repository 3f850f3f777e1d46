"""Batches of prepared crops. Each follows from the seed and its step alone, so a run can resume."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from readroom.datasets.augmentation import augmented
from readroom.datasets.clips import Clips, Pixels
from readroom.training.recipes import Recipe
from readroom.vision.models import CropFormat
from readroom.vision.reading import Resting

MOST_LOADERS = 8
SOFT_SHARE = 0.3  # decoded at half size, since a live frame has fewer pixels than most recordings
MIRRORED = np.array([-1 if cue in ("yaw", "gaze") else 1 for cue in Resting._fields], np.float32)


class ClipBatch(NamedTuple):
    crops: Tensor  # example, colour, row, column; 0 to 255
    resting: Tensor
    levels: Tensor  # example, state

    def to(self, device: torch.device) -> "ClipBatch":
        crops = self.crops.to(device, memory_format=torch.channels_last)
        return ClipBatch(crops, self.resting.to(device), self.levels.to(device))


class Frames:
    """One split's frames, each with its clip's labels."""

    def __init__(self, clips: Clips, split: str, states: Sequence[str], crop: CropFormat) -> None:
        own = clips.split(split)
        of_clip = [row for row, clip in enumerate(own) for _ in clip.crops]
        self.levels = clips.levels(own, states)[of_clip]
        self._ids = [crop_id for clip in own for crop_id in clip.crops]
        resting = [clips.catalogue.resting[clip.person] for clip in own]
        self._resting = np.array(resting, np.float32)[of_clip]
        self._clips, self._crop = clips, crop

    def __len__(self) -> int:
        return len(self._ids)

    def spread(self, most: int) -> np.ndarray:
        """At most so many rows, from all along the split."""
        return np.linspace(0, len(self) - 1, min(most, len(self))).round().astype(int)

    def plain(self, rows: np.ndarray) -> ClipBatch:
        crops = [self._clips.crop(self._ids[row], self._crop) for row in rows]
        return self._batch(crops, rows, self._resting[rows])

    def augmented(self, rows: np.ndarray, random: np.random.Generator) -> ClipBatch:
        px, colour = self._crop.px, self._crop.colour
        mirrors = random.random(len(rows)) < 0.5
        sizes = np.where(random.random(len(rows)) < SOFT_SHARE, max(64, px // 2), px)
        crops = [
            augmented(self._clips.picture(self._ids[row], colour, size), px, mirror, random)
            for row, size, mirror in zip(rows, sizes.tolist(), mirrors, strict=True)
        ]
        return self._batch(
            crops, rows, self._resting[rows] * np.where(mirrors[:, None], MIRRORED, 1)
        )

    def _batch(self, crops: list[Pixels], rows: np.ndarray, resting: np.ndarray) -> ClipBatch:
        return ClipBatch(*map(torch.from_numpy, (np.stack(crops), resting, self.levels[rows])))


def batch_maker(frames: Frames, recipe: Recipe) -> Callable[[int], ClipBatch]:
    """From a step's number (the first is 0) to its batch. Each epoch shows every frame once."""

    @cache
    def order(epoch: int) -> np.ndarray:
        return np.random.default_rng([recipe.seed, 0, epoch]).permutation(len(frames))

    def make(step: int) -> ClipBatch:
        places = (divmod(step * recipe.batch + i, len(frames)) for i in range(recipe.batch))
        rows = np.array([order(epoch)[place] for epoch, place in places])
        if recipe.augment:
            return frames.augmented(rows, np.random.default_rng([recipe.seed, 1, step]))
        return frames.plain(rows)

    return make


def prefetched(make: Callable[[int], ClipBatch], first: int) -> Iterator[ClipBatch]:
    """Made ahead on other threads, so that a GPU does not wait."""
    loaders = min(MOST_LOADERS, os.cpu_count() or 1)
    ahead: deque[Future[ClipBatch]] = deque()
    with ThreadPoolExecutor(loaders) as pool:
        for step in count(first):
            ahead.append(pool.submit(make, step))
            if len(ahead) > loaders:
                yield ahead.popleft().result()
