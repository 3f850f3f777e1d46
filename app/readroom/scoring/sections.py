"""A lecture's figures by topic and by activity."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.check_ins import CheckIn, mean_answer
from readroom.scoring.index import Coefficients
from readroom.scoring.markers import Stretch
from readroom.scoring.signals import SignalCounts
from readroom.scoring.summary import Point, Summary, summarise


@dataclass(frozen=True)
class Section:
    """Every stretch of one topic or activity, taken together."""

    name: str
    start: int
    seconds: int
    summary: Summary
    score: float | None
    mean_answer: float | None
    most_said: SignalCounts


def sections(
    name_of: Callable[[Stretch], str | None],
    parts: Sequence[Stretch],
    timeline: Sequence[Point],
    check_ins: Sequence[CheckIn],
    length: int,
    coefficients: Coefficients,
) -> list[Section]:
    spans = defaultdict(list)
    for part in parts:
        end = min(part.end or length, length)
        if (name := name_of(part)) and not part.is_break and end > part.start:
            spans[name].append((part.start, end))
    middles = [point.start + BUCKET_S / 2 for point in timeline]
    found = []
    for name, own in spans.items():
        points = [
            point
            for start, end in own
            for point in timeline[bisect_left(middles, start) : bisect_left(middles, end)]
        ]
        # "Just now" is what came before the check-in, also when a new topic began in its second.
        asked = [one for one in check_ins if any(start < one.at <= end for start, end in own)]
        summary = summarise(points)
        found.append(
            Section(
                name,
                start=own[0][0],
                seconds=sum(end - start for start, end in own),
                summary=summary,
                score=summary.states and coefficients.score(summary.states),
                mean_answer=mean_answer(asked),
                most_said=SignalCounts(
                    *(max((getattr(p, s) for p in points), default=0) for s in SignalCounts._fields)
                ),
            )
        )
    return found
