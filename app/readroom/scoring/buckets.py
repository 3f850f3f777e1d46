"""Buckets: five class seconds as one stored point of the timeline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from readroom.scoring.classroom import ClassSecond, Identity
from readroom.scoring.index import mean_states
from readroom.vision.reading import States

BUCKET_S = 5


@dataclass(frozen=True)
class Bucket:
    start: int  # seconds since the lecture began
    present: int  # the most at any second
    read: int
    states: States | None
    named: dict[Identity, States | None]


def bucket_start(at: int) -> int:
    return at - at % BUCKET_S


def fill_bucket(seconds: Sequence[ClassSecond]) -> Bucket:
    """From the seconds of one bucket. Unknown seconds are left out of a mean, never taken as 0."""
    known = [second.figures.measured for second in seconds if second.figures]
    named: dict[Identity, list[States]] = defaultdict(list)
    for second in seconds:
        for identity, figures in second.named.items():
            named[identity] += [figures.measured] if figures else []
    return Bucket(
        start=bucket_start(seconds[0].at),
        present=max(second.present for second in seconds),
        read=round(sum(second.read for second in seconds) / len(known)) if known else 0,
        states=mean_states(known) if known else None,
        named={identity: mean_states(own) if own else None for identity, own in named.items()},
    )
