"""A measured figure with its target, and the little statistics that the checks need."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

_COMPARE = {"≥": operator.ge, "≤": operator.le, "<": operator.lt, ">": operator.gt}

Target = tuple[Literal["≥", "≤", "<", ">"], float]


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    count: int  # of the pictures or sequences behind it
    target: Target | None = None
    unit: str = ""

    @property
    def met(self) -> bool | None:
        return _COMPARE[self.target[0]](self.value, self.target[1]) if self.target else None

    def cells(self) -> tuple[str, str, str, str, str]:
        digits = 1 if self.unit else 3
        target = f"{self.target[0]} {round(self.target[1], 2):g}{self.unit}" if self.target else ""
        verdict = {True: "yes", False: "NO", None: ""}[self.met]
        return self.what, f"{self.value:.{digits}f}{self.unit}", str(self.count), target, verdict


HEADINGS = ("What", "Measured", "n", "Target", "Met")
POINTS = " points"


def mean(
    what: str, values: Iterable[float], target: Target | None = None, unit: str = POINTS
) -> Figure:
    values = list(values)
    return Figure(what, fmean(values) if values else float("nan"), len(values), target, unit)


def share(what: str, hits: Iterable[bool], target: Target | None = None) -> Figure:
    return mean(what, (100.0 * hit for hit in hits), target, "%")


def auc(what: str, higher: Sequence[float], lower: Sequence[float], target: Target) -> Figure:
    """The chance that a random one of `higher` is above a random one of `lower`."""
    wins = (np.sign(np.subtract.outer(higher, lower)) + 1) / 2
    value = float(wins.mean()) if wins.size else float("nan")
    return Figure(
        f"{what} ({len(higher)} against {len(lower)})", value, len(higher) + len(lower), target
    )
