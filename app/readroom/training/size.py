"""A network's parameters and multiply-accumulates, counted by thop's rules, as the papers' were."""

import torch
from torch import Tensor, nn

from readroom.training.architectures import Net, build, crop_format
from readroom.training.recipes import Recipe
from readroom.vision.models import CropFormat
from readroom.vision.reading import Resting, States

BATCH_NORM_STEPS = 4  # subtract, divide, scale and shift


def summary(recipe: Recipe) -> dict[str, int]:
    states = 1 if recipe.engagement_only else len(States._fields)
    network = build(recipe.changed(from_scratch=True), states)
    return measure_size(network, crop_format(recipe.architecture))


def measure_size(network: Net, crop: CropFormat) -> dict[str, int]:
    """For one crop."""
    counts: list[int] = []
    hooks = [
        layer.register_forward_hook(
            lambda layer, given, out: counts.append(_macs(layer, given, out))
        )
        for layer in network.modules()
    ]
    with torch.no_grad():
        network.eval().level_logits(torch.zeros(1, *crop.shape), torch.tensor([Resting()]))
    for hook in hooks:
        hook.remove()
    return {"parameters": sum(p.numel() for p in network.parameters()), "macs": sum(counts)}


def _macs(layer: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> int:
    match layer:
        case nn.Conv2d() | nn.Linear():
            return output.numel() * layer.weight[0].numel()
        case nn.BatchNorm2d():
            return BATCH_NORM_STEPS * output.numel()
        case nn.AdaptiveAvgPool2d():
            return inputs[0].numel() + output.numel()
    return 0
