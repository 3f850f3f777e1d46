"""A lecture's timeline, and the few figures that sum it up."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.markers import Stretch
from readroom.vision.reading import States


class Point(NamedTuple):
    """One bucket of the class's timeline. Score and states are None where nobody was read."""

    start: int
    read: int
    present: int
    score: float | None = None
    boredom: float | None = None
    engagement: float | None = None
    confusion: float | None = None
    frustration: float | None = None
    spread: float | None = None
    turnover: float = 0
    lost: int = 0
    slower: int = 0
    faster: int = 0
    got_it: int = 0

    @property
    def margin(self) -> float | None:
        """The reach of the score's 95% interval, taking those read as a sample of the class."""
        if self.spread is None or self.read < 2:
            return None
        return _student(self.read - 1) * self.spread / math.sqrt(self.read)


@cache
def _student(freedom: int) -> float:
    return float(stdtrit(freedom, 0.975))


def in_stretches(
    starts: ArrayLike,
    parts: Sequence[Stretch],
    is_one: Callable[[Stretch], bool] = lambda part: part.is_break,
) -> NDArray[np.bool_]:
    """Whether the middle of each bucket is in such a stretch; by default, in a break."""
    places = np.searchsorted([part.start for part in parts], np.add(starts, BUCKET_S / 2), "right")
    return np.array([is_one(part) for part in parts])[places - 1]


def without_breaks(timeline: Sequence[Point], parts: Sequence[Stretch]) -> list[Point]:
    """A bucket in a break keeps nothing but who was present."""
    paused = in_stretches([point.start for point in timeline], parts)
    return [
        Point(point.start, 0, point.present, turnover=point.turnover) if is_paused else point
        for point, is_paused in zip(timeline, paused.tolist(), strict=True)
    ]


@dataclass(frozen=True)
class Summary:
    states: States | None
    typically_read: int
    typically_present: int
    most_present: int


def summarise(timeline: Sequence[Point]) -> Summary:
    most_present = max((point.present for point in timeline), default=0)
    known = [point for point in timeline if point.score is not None]
    if not known:
        return Summary(None, 0, 0, most_present)
    # Weighted by coverage, so that the minutes when one early learner sat alone count for little.
    read = [point.read for point in known]
    means = (fmean([getattr(point, state) for point in known], read) for state in States._fields)
    present = median_low(point.present for point in known)
    return Summary(States(*means), median_low(read), present, most_present)
