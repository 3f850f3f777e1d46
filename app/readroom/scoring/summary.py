"""A lecture's timeline, and the few figures that sum it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import NamedTuple

from readroom.vision.reading import States


class Point(NamedTuple):
    """One bucket of the class's timeline. Score and states are None where nobody was read."""

    start: int
    read: int
    present: int
    score: float | None
    boredom: float | None
    engagement: float | None
    confusion: float | None
    frustration: float | None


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
