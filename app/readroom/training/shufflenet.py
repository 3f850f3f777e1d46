"""The optimized ShuffleNet: v2 at 0.5x, with Leaky ReLU and an SE block in every unit."""

import torch
from torch import Tensor, nn

STEM_CHANNELS = 24
STAGES = ((48, 4), (96, 8), (192, 4))  # channels, units
FEATURES = 1024
SE_REDUCTION = 4
LEAK = 0.1


def conv(inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
    )


def pointwise(inputs: int, outputs: int) -> nn.Sequential:
    return conv(inputs, outputs, 1).append(nn.LeakyReLU(LEAK))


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

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        half = outputs // 2
        widens = inputs != outputs
        self.shortcut = (
            nn.Sequential(depthwise(inputs, 2), pointwise(inputs, half)) if widens else None
        )
        self.transform = nn.Sequential(
            pointwise(inputs if widens else half, half),
            depthwise(half, 2 if widens else 1),
            pointwise(half, half),
            SqueezeExcite(half),
        )

    def forward(self, x: Tensor) -> Tensor:
        if self.shortcut is None:
            passed, x = x.chunk(2, dim=1)
        else:
            passed = self.shortcut(x)
        # Interleaving the two halves is the channel shuffle.
        return torch.stack([passed, self.transform(x)], dim=2).flatten(1, 2)


def trunk(colours: int) -> nn.Sequential:
    """Pictures in, `FEATURES` numbers out."""
    layers = nn.Sequential(
        conv(colours, STEM_CHANNELS, 3, stride=2), nn.LeakyReLU(LEAK), nn.MaxPool2d(3, 2, 1)
    )
    inputs = STEM_CHANNELS
    for channels, units in STAGES:
        for _ in range(units):
            layers.append(Unit(inputs, channels))
            inputs = channels
    return layers.extend([pointwise(inputs, FEATURES), nn.AdaptiveAvgPool2d(1), nn.Flatten()])
