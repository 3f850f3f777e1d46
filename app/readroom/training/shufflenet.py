"""ShuffleNet v2 at 0.5x. The optimized one has Leaky ReLU, and an SE block in every unit."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from readroom.training.recipes import Activation

STEM_CHANNELS = 24
STAGES = ((48, 4), (96, 8), (192, 4))  # channels, units
FEATURES = 1024
SE_REDUCTION = 4
LEAK = 0.1
ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    Activation.LEAKY_RELU: partial(nn.LeakyReLU, LEAK),
    Activation.RELU: nn.ReLU,
    Activation.SIGMOID: nn.Sigmoid,
    Activation.TANH: nn.Tanh,
}


def conv(inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
    )


def pointwise(inputs: int, outputs: int, activation: Activation) -> nn.Sequential:
    return conv(inputs, outputs, 1).append(ACTIVATIONS[activation]())


def depthwise(channels: int, stride: int) -> nn.Sequential:
    return conv(channels, channels, 3, stride, groups=channels)


class SqueezeExcite(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(channels, channels // SE_REDUCTION, 1),
            nn.ReLU(),
            nn.Conv2d(channels // SE_REDUCTION, channels, 1),
            nn.Sigmoid(),
        )

    def forward(self, x: Tensor) -> Tensor:
        gate: Tensor = self.gate(x)
        return x * gate


class Unit(nn.Module):
    """Half the channels pass and half are transformed; a unit that widens also halves the size."""

    def __init__(self, inputs: int, outputs: int, activation: Activation, se: bool) -> None:
        super().__init__()
        half = outputs // 2
        widens = inputs != outputs
        self.shortcut = (
            nn.Sequential(depthwise(inputs, 2), pointwise(inputs, half, activation))
            if widens
            else None
        )
        self.transform = nn.Sequential(
            pointwise(inputs if widens else half, half, activation),
            depthwise(half, 2 if widens else 1),
            pointwise(half, half, activation),
            SqueezeExcite(half) if se else nn.Identity(),
        )

    def forward(self, x: Tensor) -> Tensor:
        if self.shortcut is None:
            passed, x = x.chunk(2, dim=1)
        else:
            passed = self.shortcut(x)
        # Interleaving the two halves is the channel shuffle.
        return torch.stack([passed, self.transform(x)], dim=2).flatten(1, 2)


def trunk(
    colours: int, activation: Activation = Activation.LEAKY_RELU, se: bool = True
) -> nn.Sequential:
    """Pictures in, `FEATURES` numbers out."""
    layers = nn.Sequential(
        conv(colours, STEM_CHANNELS, 3, stride=2), ACTIVATIONS[activation](), nn.MaxPool2d(3, 2, 1)
    )
    inputs = STEM_CHANNELS
    for channels, units in STAGES:
        for _ in range(units):
            layers.append(Unit(inputs, channels, activation, se))
            inputs = channels
    return layers.extend(
        [pointwise(inputs, FEATURES, activation), nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    )
