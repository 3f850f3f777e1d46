"""A term at a glance: its trend, its typical curve, and where trouble keeps coming back."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import fmean, linear_regression, quantiles, variance

from scipy.special import bdtrc

from readroom.scoring.comparisons import LEAST_DEVIATION_POINTS, Estimate, Held

FEWEST_FOR_A_TREND = 4
SPOT_S, SPOT_STEP_S = 600, 300
FEWEST_FOR_A_SPOT, SPOT_CHANCE = 3, 0.1  # of any spot in a course whose troubles fall at random


@dataclass(frozen=True)
class Spot:
    """Either a span of lecture time or a topic."""

    span: tuple[int, int] | None
    topic: str | None
    lectures: tuple[int, ...]
    out_of: int | None


def trend(lectures: Sequence[Held]) -> Estimate | None:
    """Points a lecture."""
    if len(lectures) < FEWEST_FOR_A_TREND:
        return None
    order, means = range(len(lectures)), [lecture.mean for lecture in lectures]
    slope, intercept = linear_regression(order, means)
    misses = sum((mean - intercept - slope * place) ** 2 for place, mean in enumerate(means))
    noise = max(misses / (len(means) - 2), LEAST_DEVIATION_POINTS**2)
    return Estimate(slope, math.sqrt(noise / variance(order) / (len(means) - 1)), len(means) - 2)


def typical_curve(lectures: Sequence[Held], step: int) -> list[list[float] | None]:
    """The quartiles over lectures for each `step` minutes that several of them have a value in."""
    curves = [
        [_known_mean(curve[minute : minute + step]) for minute in range(0, len(curve), step)]
        for curve in (lecture.trace.curve for lecture in lectures)
    ]
    fewest = max(2, len(lectures) // 4)
    columns = ([value for value in column if value is not None] for column in zip_longest(*curves))
    curve = [
        [round(q, 1) for q in quantiles(known, method="inclusive")]
        if len(known) >= fewest
        else None
        for known in columns
    ]
    while curve and curve[-1] is None:
        curve.pop()
    return curve


def trouble_spots(lectures: Sequence[Held]) -> list[Spot]:
    by_topic: dict[str, dict[int, str]] = defaultdict(dict)
    for lecture in lectures:
        for _, topic in lecture.digest.troubles:
            # A numbered topic is another one in each lecture.
            if topic and not topic.removeprefix("Topic ").isdigit():
                by_topic[topic.casefold()][lecture.id] = topic
    topics = [Spot(None, min(ids.values()), tuple(ids), None) for ids in by_topic.values()]
    return _by_time(lectures) + [spot for spot in topics if len(spot.lectures) > 1]


def _by_time(lectures: Sequence[Held]) -> list[Spot]:
    """Spans in which more lectures had trouble than chance would give."""
    troubled: dict[int, dict[int, bool]] = defaultdict(dict)
    rates = {}
    for lecture in lectures:
        starts = range(0, 60 * len(lecture.trace.curve) - SPOT_STEP_S, SPOT_STEP_S)
        for start in starts:
            began = (start <= at < start + SPOT_S for at, _ in lecture.digest.troubles)
            troubled[start][lecture.id] = any(began)
        rates[lecture.id] = fmean([troubled[start][lecture.id] for start in starts] or [0])

    candidates = []
    for start, verdicts in troubled.items():
        hit = tuple(own for own, is_troubled in verdicts.items() if is_troubled)
        if len(hit) >= FEWEST_FOR_A_SPOT:
            chance = float(
                bdtrc(len(hit) - 1, len(verdicts), fmean(rates[own] for own in verdicts))
            )
            candidates.append((chance, start, hit))
    spots: dict[int, Spot] = {}
    for chance, start, hit in sorted(candidates):
        if chance < SPOT_CHANCE / len(troubled) and all(abs(start - s) >= SPOT_S for s in spots):
            times = (at for lecture in lectures for at, _ in lecture.digest.troubles)
            minutes = [at // 60 for at in times if start <= at < start + SPOT_S]
            spots[start] = Spot(
                (60 * min(minutes), 60 * max(minutes) + 60), None, hit, len(troubled[start])
            )
    return list(spots.values())


def _known_mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
