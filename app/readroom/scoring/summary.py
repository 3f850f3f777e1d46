"""A lecture's timeline, and the few figures that sum it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def in_breaks(starts: ArrayLike, parts: Sequence[Stretch]) -> NDArray[np.bool_]:
    """Whether the middle of each bucket is in a break."""
    places = np.searchsorted([part.start for part in parts], np.add(starts, BUCKET_S / 2), "right")
    return np.array([part.is_break for part in parts])[places - 1]


def without_breaks(timeline: Sequence[Point], parts: Sequence[Stretch]) -> list[Point]:
    """A bucket in a break keeps nothing but who was present."""
    paused = in_breaks([point.start for point in timeline], parts)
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
