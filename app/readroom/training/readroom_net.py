"""The shipped architecture: one ShuffleNet trunk, a cue head, and a branch for each state."""

from typing import cast

import torch
from torch import Tensor, nn

from readroom.training import shufflenet
from readroom.vision.reading import TOP_LEVEL, Cues, Resting, States

CROP_PX = 96
CROP_SIDES = 1.35  # room for a second's movement, and for the outline that shows the pose

PROBABILITIES = ("face", "eyes_closed", "smile")
# A typical size of each cue, so that the layers and the loss work with numbers near 1.
UNITS = Cues(1, 0.15, 0.15, 0.2, 20, 20, 15, 0.1, 1, 0.25, 1, 1, 1)
APPEARANCE_FEATURES = 16  # few, so that the branches lean on the cues rather than on looks
BRANCH_WIDTH = 64


class ReadroomNet(nn.Module):
    units: Tensor
    is_probability: Tensor
    resting_columns: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.trunk = shufflenet.trunk(colours=1)
        self.cue_head = nn.Sequential(nn.Dropout(0.1), nn.Linear(shufflenet.FEATURES, len(UNITS)))
        self.appearance = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(shufflenet.FEATURES, APPEARANCE_FEATURES)
        )
        self.branches = nn.ModuleList(_branch() for _ in States._fields)
        constants = {
            "units": torch.tensor(UNITS),
            "is_probability": torch.tensor([name in PROBABILITIES for name in Cues._fields]),
            "resting_columns": torch.tensor([Cues._fields.index(name) for name in Resting._fields]),
        }
        for name, value in constants.items():
            self.register_buffer(name, value, persistent=False)

    def forward(self, crop: Tensor, resting: Tensor) -> tuple[Tensor, Tensor]:
        """Grey crops (0 to 255) and resting cues in; cues and each level's probability out."""
        raw_cues, level_logits = self.logits(crop, resting)
        return self.decode(raw_cues), level_logits.softmax(dim=2)

    def logits(self, crop: Tensor, resting: Tensor) -> tuple[Tensor, Tensor]:
        # Half precision is enough for the trunk, but would round an angle to half a degree.
        with torch.autocast("cuda", torch.bfloat16, enabled=crop.is_cuda):
            features = self.trunk(standardise(crop.float())).float()
        raw_cues = self.cue_head(features)
        # Detached, so that the cues answer to their own labels alone.
        cues = self.decode(raw_cues.detach()) / self.units
        rest = resting / self.units[self.resting_columns]
        change = cues[:, self.resting_columns] - rest
        evidence = torch.cat([self.appearance(features), cues, rest, change], dim=1)
        return raw_cues, torch.stack([branch(evidence) for branch in self.branches], dim=1)

    def level_logits(self, crop: Tensor, resting: Tensor) -> Tensor:
        return self.logits(crop, resting)[1]

    def last_layers(self) -> list[nn.Module]:
        return [cast(nn.Sequential, branch)[-1] for branch in self.branches]

    def decode(self, raw_cues: Tensor) -> Tensor:
        return torch.where(self.is_probability, raw_cues.sigmoid(), raw_cues * self.units)


def _branch() -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(APPEARANCE_FEATURES + len(Cues._fields) + 2 * len(Resting._fields), BRANCH_WIDTH),
        nn.LeakyReLU(shufflenet.LEAK),
        nn.Linear(BRANCH_WIDTH, BRANCH_WIDTH),
        nn.LeakyReLU(shufflenet.LEAK),
        nn.Linear(BRANCH_WIDTH, TOP_LEVEL + 1),
    )


def standardise(crop: Tensor) -> Tensor:
    """Scale by the face's own brightness and contrast, so that skin tone and light matter less."""
    margin = crop.shape[-1] // 4
    face = crop[:, :, margin:-margin, margin:-margin]
    mean = face.mean(dim=(2, 3), keepdim=True)
    contrast = (face - mean).abs().mean(dim=(2, 3), keepdim=True) + 2
    return ((crop - mean) / contrast).clamp(-6, 6)
