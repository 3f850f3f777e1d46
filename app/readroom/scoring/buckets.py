"""Buckets: five class seconds as one stored point of the timeline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from readroom.scoring.classroom import ClassSecond, Identity
from readroom.scoring.index import mean_states
from readroom.scoring.signals import SignalCounts
from readroom.vision.reading import States

BUCKET_S = 5


@dataclass(frozen=True)
class Bucket:
    start: int  # seconds since the lecture began
    present: int  # the most at any second
    read: int
    states: States | None
    named: dict[Identity, States | None]
    spread: float | None  # the standard deviation of the learners' scores
    turnover: float  # as in `Levels`
    signals: SignalCounts  # the most at any second


def bucket_start(at: int) -> int:
    return at - at % BUCKET_S


def fill_bucket(seconds: Sequence[ClassSecond]) -> Bucket:
    """From the seconds of one bucket. Unknown seconds are left out of a mean, never taken as 0."""
    known = [second.figures.measured for second in seconds if second.figures]
    named: dict[Identity, list[States]] = defaultdict(list)
    for second in seconds:
        for identity, figures in second.named.items():
            named[identity] += [figures.measured] if figures else []
    scores: dict[str, list[float]] = defaultdict(list)
    for second in seconds:
        for seat, figures in second.counted.items():
            scores[seat].append(figures.score)
    means = [sum(own) / len(own) for own in scores.values()]
    return Bucket(
        start=bucket_start(seconds[0].at),
        present=max(second.present for second in seconds),
        read=round(sum(second.read for second in seconds) / len(known)) if known else 0,
        states=mean_states(known) if known else None,
        named={identity: mean_states(own) if own else None for identity, own in named.items()},
        spread=float(np.std(means, ddof=1)) if len(means) > 1 else None,
        turnover=fmean([s.turnover for s in seconds if s.figures] or [seconds[-1].turnover]),
        signals=SignalCounts(*map(max, zip(*(s.signals for s in seconds), strict=True))),
    )
