"""What the papers' architectures share: a crop goes through trunks, and a head for each state."""

from collections.abc import Callable, Sequence
from itertools import cycle

import torch
from torch import Tensor, nn

from readroom.vision.reading import TOP_LEVEL


class Classifier(nn.Module):
    def __init__(
        self,
        normalise: Callable[[Tensor], Tensor],
        trunks: Sequence[nn.Module],
        features: int,
        states: int,
    ) -> None:
        """One trunk for all the states, or one for each."""
        super().__init__()
        self.normalise, self.trunks = normalise, nn.ModuleList(trunks)
        self.heads = nn.ModuleList(nn.Linear(features, TOP_LEVEL + 1) for _ in range(states))

    def forward(self, crop: Tensor) -> Tensor:
        """Crops (0 to 255) in; each level's probability out."""
        return self.level_logits(crop).softmax(dim=2)

    def level_logits(self, crop: Tensor, _resting: Tensor | None = None) -> Tensor:
        pixels = self.normalise(crop.float())
        features = cycle([trunk(pixels) for trunk in self.trunks])
        return torch.stack([head(next(features)) for head in self.heads], dim=1).float()

    def last_layers(self) -> list[nn.Module]:
        return list(self.heads)


class Normalise(nn.Module):
    """As a pretrained trunk's own pictures were."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, mean: Sequence[float], deviation: Sequence[float]) -> None:
        super().__init__()
        for name, values in (("mean", mean), ("deviation", deviation)):
            self.register_buffer(name, 255 * torch.tensor(values)[:, None, None], persistent=False)

    def forward(self, crop: Tensor) -> Tensor:
        return (crop - self.mean) / self.deviation
