"""Muon: momentum whose update is made orthogonal, which trains small convolutions far faster.

torch's own Muon takes only matrices, one at a time, and cannot be recorded in a CUDA graph.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
# Five rounds of this quintic bring every singular value near 1.
ROUNDS, QUINTIC = 5, (3.4445, -4.7750, 2.0315)
ADAM_STEP_SIZE = 0.2  # the root mean square of a typical Adam update, so that rates carry over


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: Tensor, weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for weight in weights:
            by_shape[weight.shape].append(weight)
        groups = [{"params": same} for same in by_shape.values()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            weights = group["params"]
            gradients = torch.stack([weight.grad for weight in weights]).flatten(2)
            velocity = self.state[weights[0]].setdefault("velocity", torch.zeros_like(gradients))
            velocity.lerp_(gradients, 1 - MOMENTUM)
            update = _orthogonal(gradients.lerp(velocity, MOMENTUM))
            update = update * ADAM_STEP_SIZE * max(update.shape[1:]) ** 0.5
            for weight, own in zip(weights, update, strict=True):
                weight.sub_(
                    own.view(weight.shape).add(weight, alpha=group["weight_decay"]) * group["lr"]
                )


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT.contiguous()
    x: Tensor = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    linear, cubic, quintic = QUINTIC
    for _ in range(ROUNDS):
        gram = x @ x.mT
        x = linear * x + (cubic * gram + quintic * gram @ gram) @ x
    return x
