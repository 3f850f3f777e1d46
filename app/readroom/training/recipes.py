"""The architectures by name, and how each is trained unless told otherwise. No torch here."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from readroom.errors import ReadroomError


class Architecture(StrEnum):
    SHUFFLENET_SE = "shufflenet-se"
    SHUFFLENET = "shufflenet"
    RESNET50 = "resnet50"
    INCEPTION_V3 = "inception-v3"
    HYBRID_CNN = "hybrid-cnn"
    HYBRID_EFFICIENTNET = "hybrid-efficientnet"
    READROOM = "readroom"


class Activation(StrEnum):
    SIGMOID = "sigmoid"
    TANH = "tanh"
    RELU = "relu"
    LEAKY_RELU = "leaky-relu"


class Optimiser(StrEnum):
    SGD = "sgd"
    ADAM = "adam"
    MUON = "muon"


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture
    optimiser: Optimiser
    rate: float | None  # None: Muon's own, which follows the batch
    batch: int = 64
    steps: int | None = None  # None: `MOST_EPOCHS` of the data
    seed: int = 0
    augment: bool = True
    from_scratch: bool = False
    engagement_only: bool = False
    activation: Activation | None = None  # this and `se`: None where they are no switch
    se: bool | None = None
    start_from: str | None = None  # an earlier run's checkpoint, whose weights this run refines

    def changed(self, **options: Any) -> "Recipe":
        """With those of the options that were given, that is, are not None."""
        given = {name: value for name, value in options.items() if value is not None}
        if self.activation is None and given.keys() & {"activation", "se"}:
            raise ReadroomError(
                f"--activation and --se are for the ShuffleNets, not for {self.architecture}."
            )
        if given.get("optimiser", self.optimiser) != self.optimiser:  # rates do not carry over
            given.setdefault("rate", None if given["optimiser"] == Optimiser.MUON else USUAL_RATE)
        return replace(self, **given)


MOST_EPOCHS = 30  # neither paper says; early stopping usually comes first
USUAL_RATE = 0.001

_A, _SGD, _ADAM = Architecture, Optimiser.SGD, Optimiser.ADAM
RECIPES = {
    recipe.architecture: recipe
    for recipe in (
        Recipe(_A.SHUFFLENET_SE, _SGD, 0.001, activation=Activation.LEAKY_RELU, se=True),
        Recipe(_A.SHUFFLENET, _SGD, 0.001, activation=Activation.RELU, se=False),
        Recipe(_A.RESNET50, _SGD, 0.01),
        Recipe(_A.INCEPTION_V3, _SGD, 0.001),
        Recipe(_A.HYBRID_CNN, _ADAM, 0.001, augment=False, from_scratch=True),
        Recipe(_A.HYBRID_EFFICIENTNET, _ADAM, 0.001, augment=False),
        Recipe(_A.READROOM, _ADAM, 0.0002),  # fine-tuning the shipped weights
    )
}
# `readroom` on the teachers' cues, which makes the shipped weights.
STARTER = Recipe(_A.READROOM, Optimiser.MUON, None, batch=1024, steps=24_000, from_scratch=True)
