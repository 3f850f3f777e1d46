"""Random numbers for a batch, one per example, made where the batch is."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Draws:
    count: int
    device: torch.device

    def uniform(self, low: float, high: float) -> Tensor:
        return torch.empty(self.count, device=self.device).uniform_(low, high)

    def normal(self, deviation: float) -> Tensor:
        return torch.empty(self.count, device=self.device).normal_(0, deviation)

    def chance(self, probability: float) -> Tensor:
        return self.uniform(0, 1) < probability

    def weighted(self, weights: Tensor) -> Tensor:
        totals = weights.cumsum(dim=0)
        return torch.searchsorted(totals, self.uniform(1e-6, 1 - 1e-6) * totals[-1])


def per_pixel(values: Tensor) -> Tensor:
    """One number an example, shaped to combine with pictures of (example, row, column)."""
    return values[:, None, None]
