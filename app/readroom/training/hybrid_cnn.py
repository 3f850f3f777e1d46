"""One branch of the hybrid CNN. The paper gives only its total size, so the layers are our own."""

from itertools import pairwise

from torch import nn

from readroom.training.shufflenet import conv

CHANNELS = (1, 16, 32, 64, 64)
LAST_PX = 4  # what the poolings leave of 64
FEATURES = 56  # brings four branches to the paper's 0.47 M parameters


def branch() -> nn.Sequential:
    layers = nn.Sequential()
    for inputs, outputs in pairwise(CHANNELS):
        layers.extend([conv(inputs, outputs, 3), nn.MaxPool2d(2), nn.ReLU()])
    dense = nn.Linear(CHANNELS[-1] * LAST_PX**2, FEATURES)
    return layers.extend([nn.Flatten(), nn.Dropout(0.3), dense, nn.ReLU()])
