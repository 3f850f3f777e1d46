"""The optimisers, and their rates over a run."""

import math

import torch
from torch import Tensor, nn
from torch.optim import SGD, Adam, AdamW, Optimizer

from readroom.training.muon import Muon
from readroom.training.recipes import Optimiser, Recipe

SGD_MOMENTUM = 0.9  # the paper gives none; this is the usual one
MUON_RATE_AT_1024 = 6e-3
REFINING_RATE_SHARE = 0.2
WARM_UP_SHARE = 0.03
WEIGHT_DECAY = 0.08
MIXING_WIDTH = 16


def make_optimisers(network: nn.Module, recipe: Recipe, rate: Tensor) -> list[Optimizer]:
    """`rate` is a tensor, so that a recorded step sees it change."""
    weights = list(network.parameters())
    if recipe.optimiser == Optimiser.SGD:
        return [SGD(weights, rate, SGD_MOMENTUM, fused=True)]
    if recipe.optimiser == Optimiser.ADAM:
        return [Adam(weights, rate, fused=True, capturable=rate.is_cuda)]
    # Muon for the weights that mix channels; Adam for filters, offsets and the output layers.
    mixing = [p for p in weights if p.ndim > 1 and min(p.shape[:2]) >= MIXING_WIDTH]
    others = [p for p in weights if all(p is not q for q in mixing)]
    groups = [
        {"params": [p for p in others if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
        {"params": [p for p in others if p.ndim == 1], "weight_decay": 0},
    ]
    adam = AdamW(groups, rate, (0.9, 0.98), fused=True, capturable=rate.is_cuda)
    return [Muon(mixing, rate, WEIGHT_DECAY), adam]


def set_rate(optimisers: list[Optimizer], recipe: Recipe, progress: float) -> None:
    """The papers hold their rates. Muon's warms up, and then falls to nothing."""
    rate = recipe.rate or MUON_RATE_AT_1024 * math.sqrt(recipe.batch / 1024)
    rate *= REFINING_RATE_SHARE if recipe.start_from else 1
    if recipe.optimiser == Optimiser.MUON:
        rate *= min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))
    for tensor in {group["lr"] for optimiser in optimisers for group in optimiser.param_groups}:
        tensor.fill_(rate)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
