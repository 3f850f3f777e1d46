"""The attentiveness index, and the score from 0 to 100 that pages show for it."""

from collections.abc import Collection
from dataclasses import astuple, dataclass
from functools import cached_property

from readroom.vision.reading import TOP_LEVEL, States


@dataclass(frozen=True)
class Coefficients:
    """The index's weight on each state. The defaults are the paper's regression."""

    boredom: float = -0.598
    engagement: float = 1.539
    confusion: float = 0.334
    frustration: float = -0.085

    @cached_property
    def lowest(self) -> float:
        return TOP_LEVEL * float(sum(weight for weight in astuple(self) if weight < 0))

    @cached_property
    def highest(self) -> float:
        return TOP_LEVEL * float(sum(weight for weight in astuple(self) if weight > 0))

    def index(self, states: States) -> float:
        return (
            self.boredom * states.boredom
            + self.engagement * states.engagement
            + self.confusion * states.confusion
            + self.frustration * states.frustration
        )

    def score(self, states: States) -> float:
        return 100 * (self.index(states) - self.lowest) / (self.highest - self.lowest)


def mean_states(many: Collection[States]) -> States:
    """The index is linear, so the score of this mean is also the mean of the scores."""
    return States(*(sum(levels) / len(many) for levels in zip(*many, strict=True)))


def for_page(states: States, coefficients: Coefficients) -> list[int]:
    """The score, and then each state as a percentage."""
    return [round(coefficients.score(states)), *(round(100 * s / TOP_LEVEL) for s in states)]
