"""A run's progress on disk. As safetensors and JSON: opening a pickle can run code."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from readroom.errors import ReadroomError

Tensors = dict[str, Tensor]


class Check(NamedTuple):
    """On the validation people."""

    step: int
    loss: float
    accuracy: float


@dataclass
class Progress:
    losses: Tensor  # of each step
    step: int = 0
    checks: list[Check] = field(default_factory=list)
    best: Tensors = field(default_factory=dict)  # the weights at the check with the lowest loss

    @property
    def best_check(self) -> Check | None:
        return min(self.checks, key=lambda check: check.loss, default=None)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: Mapping[str, Any]  # what must be the same to resume: the recipe and the data
    network: nn.Module
    optimisers: list[Optimizer]

    def save(self, progress: Progress) -> None:
        parts = {
            "network": self.network.state_dict(),
            "best": progress.best,
            "progress": {"losses": progress.losses, "random": torch.get_rng_state()},
        } | {
            f"moments-{number}-{index}": moments
            for number, optimiser in enumerate(self.optimisers)
            for index, moments in optimiser.state_dict()["state"].items()
        }
        tensors = {
            f"{part}/{name}": tensor.contiguous()
            for part, named in parts.items()
            for name, tensor in named.items()
        }
        notes = {"run": self.run, "step": progress.step, "checks": progress.checks}
        partial = self.path.with_name(f"{self.path.name}.partial")
        save_file(tensors, partial, {name: json.dumps(note) for name, note in notes.items()})
        partial.replace(self.path)

    def resume(self) -> Progress:
        parts, notes = _read(self.path)
        before = notes.get("run", {})
        if other := [
            "other clips or labels" if key == "data" else f"{key} {before.get(key)}"
            for key, value in self.run.items()
            if before.get(key) != value
        ]:
            raise ReadroomError(
                f"{self.path} is from a run with {', '.join(other)}. "
                "Delete the file to start afresh, or train under another --name or --out."
            )
        self.network.load_state_dict(parts["network"])
        for number, optimiser in enumerate(self.optimisers):
            weights = [weight for group in optimiser.param_groups for weight in group["params"]]
            state = {
                index: {name: _laid_out_as(weight, moment) for name, moment in moments.items()}
                for index, weight in enumerate(weights)
                if (moments := parts[f"moments-{number}-{index}"])
            }
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        torch.manual_seed(self.run["seed"] + notes["step"])  # a GPU's; it never repeats exactly
        torch.set_rng_state(parts["progress"]["random"])
        checks = [Check(*check) for check in notes["checks"]]
        return Progress(parts["progress"]["losses"], notes["step"], checks, parts["best"])


def load_weights(path: Path, network: nn.Module) -> None:
    parts, _ = _read(path)
    try:
        network.load_state_dict(parts["best"] or parts["network"])
    except RuntimeError as error:
        raise ReadroomError(f"{path} holds weights of another architecture or states.") from error


def _read(path: Path) -> tuple[dict[str, Tensors], dict[str, Any]]:
    parts: dict[str, Tensors] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118 (not a dict)
                part, _, name = key.partition("/")
                parts[part][name] = file.get_tensor(key).clone()
            return parts, {name: json.loads(note) for name, note in (file.metadata() or {}).items()}
    except (SafetensorError, ValueError) as error:
        raise ReadroomError(
            f"{path} is not a checkpoint of this readroom, which opens no pickles. "
            "CHANGELOG.md says how to convert an older one."
        ) from error


def _laid_out_as(weight: Tensor, moment: Tensor) -> Tensor:
    """A fused optimiser walks a weight and its moments in memory order."""
    return torch.empty_like(weight).copy_(moment) if moment.shape == weight.shape else moment
