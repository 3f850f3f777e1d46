"""Comparing a course's lectures. A lecture is one piece of evidence, however long."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from statistics import fmean, variance

from scipy.special import stdtr, stdtrit

from readroom.scoring.digest import Digest, Trace
from readroom.scoring.markers import ACTIVITIES, EYES_ELSEWHERE, Mark

FEWEST_A_SIDE = 3
FALSE_ALARM_RATE = 0.04  # for the whole course, shared among its comparisons
LEAST_EFFECT_POINTS = 2
LEAST_DEVIATION_POINTS = 0.5  # lectures that happen to tie are not infinitely sure
LEAST_STRETCH_GAP_MINUTES, LEAST_TIME_GAP_MINUTES = 10, 60  # between the two sides' means
SOUGHT_POINTS = 5


class Factor(StrEnum):
    STRETCH = "stretch"
    TIME_OF_DAY = "time_of_day"
    WEEKDAY = "weekday"
    WITH_ACTIVITY = "with_activity"
    WITH_CHECK_INS = "with_check_ins"
    # These three compare parts within each lecture.
    DURING_ACTIVITY = "during_activity"
    AFTER_BREAKS = "after_breaks"
    AFTER_CHECK_INS = "after_check_ins"


BEFORE_AND_AFTER = (Factor.AFTER_BREAKS, Factor.AFTER_CHECK_INS)


@dataclass(frozen=True)
class Held:
    """A lecture, by one measure."""

    id: int
    started: datetime  # in the course's zone
    mean: float
    digest: Digest
    trace: Trace

    @property
    def compared(self) -> float:
        """Or the day of the exercises would look like a bad day."""
        return self.mean if self.trace.teaching_mean is None else self.trace.teaching_mean


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    freedom: int

    @property
    def interval(self) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, 0.975)) * self.error
        return self.value - reach, self.value + reach

    @property
    def chance(self) -> float:
        """Of so large a value, either way, where there is no effect."""
        return 2 * float(stdtr(self.freedom, -abs(self.value) / self.error))


@dataclass(frozen=True)
class Comparison:
    factor: Factor
    detail: float | str | None  # where the sides part, or which weekday or activity
    these: tuple[int, ...]  # lectures: the shorter, earlier, or those with the thing
    others: tuple[int, ...]  # none, for a comparison within lectures
    estimate: Estimate | None  # these less the others; None while there are too few
    alike: tuple["Comparison", ...] = ()  # other factors that part the lectures in just this way
    is_clear: bool = False

    @property
    def more_needed(self) -> int:
        sides = (self.these, self.others) if self.others else (self.these,)
        return sum(max(FEWEST_A_SIDE - len(side), 0) for side in sides)


def compare(lectures: Sequence[Held], by_camera: bool) -> list[Comparison]:
    """One comparison for each factor that varies; the largest difference first."""
    by_parting: dict[frozenset[tuple[int, ...]], Comparison] = {}
    for new in _between(lectures, by_camera):
        first = by_parting.setdefault(key := frozenset((new.these, new.others)), new)
        if first is not new and not first.factor == new.factor == Factor.WEEKDAY:
            by_parting[key] = replace(first, alike=(*first.alike, new))
    found = [*by_parting.values(), *_within(lectures)]
    found.sort(key=lambda one: one.estimate.chance if one.estimate else 2)

    tested = sum(one.estimate is not None for one in found)
    for place, one in enumerate(found):  # Holm's step-down
        if not one.estimate or one.estimate.chance > FALSE_ALARM_RATE / (tested - place):
            break
        # Attention falls as any lecture goes on, so a fall after a break is not the break's doing.
        size = one.estimate.value if one.factor in BEFORE_AND_AFTER else abs(one.estimate.value)
        found[place] = replace(one, is_clear=size >= LEAST_EFFECT_POINTS)
    return sorted(found, key=lambda one: -abs(one.estimate.value) if one.estimate else 0)


def lectures_needed(lectures: Sequence[Held]) -> int | None:
    """About how many would show a difference of `SOUGHT_POINTS` four times in five.

    None while there are too few to tell how much they vary.
    """
    if len(lectures) < 2 * FEWEST_A_SIDE:
        return None
    deviations = 2.7 + 0.85  # for the shared false alarm rate, and for that power
    spread = variance(lecture.compared for lecture in lectures)
    return 2 * max(math.ceil(2 * spread * (deviations / SOUGHT_POINTS) ** 2) + 2, FEWEST_A_SIDE)


def _between(lectures: Sequence[Held], by_camera: bool) -> Iterator[Comparison]:
    def parted(factor: Factor, detail: float | str | None, has: list[bool]) -> Iterator[Comparison]:
        these, others = (
            [one for one, own in zip(lectures, has, strict=True) if own == side] for side in (1, 0)
        )
        if these and others:
            estimate = _difference(*([one.compared for one in side] for side in (these, others)))
            yield Comparison(factor, detail, _ids(these), _ids(others), estimate)

    measures: dict[Factor, tuple[Callable[[Held], float], int]] = {
        Factor.STRETCH: (lambda one: one.digest.longest_stretch_s / 60, LEAST_STRETCH_GAP_MINUTES),
        Factor.TIME_OF_DAY: (
            lambda one: 60 * one.started.hour + one.started.minute,
            LEAST_TIME_GAP_MINUTES,
        ),
    }
    for factor, (measure, least_gap) in measures.items():
        values = list(map(measure, lectures))
        if (cut := _cut(values, least_gap)) is not None:
            # Of a stretch, say only what was seen: the longest among the shorter ones.
            seen = math.ceil(max(value for value in values if value < cut))
            detail = seen if factor == Factor.STRETCH else cut
            yield from parted(factor, detail, [value < cut for value in values])
    days = [one.started.weekday() for one in lectures]
    for day in sorted(set(days)):
        yield from parted(Factor.WEEKDAY, day, [own == day for own in days])
    # A lecture that was not marked may have held anything.
    if all(one.digest.activities for one in lectures):
        for activity in ACTIVITIES:
            if activity != Mark.EXPLAINING and not (by_camera and activity in EYES_ELSEWHERE):
                has = [activity in one.digest.activities for one in lectures]
                yield from parted(Factor.WITH_ACTIVITY, activity, has)
    yield from parted(Factor.WITH_CHECK_INS, None, [one.digest.check_ins > 0 for one in lectures])


def _within(lectures: Sequence[Held]) -> Iterator[Comparison]:
    changes: dict[tuple[Factor, str | None], list[float | None]] = {
        (Factor.AFTER_BREAKS, None): [one.trace.after_breaks for one in lectures],
        (Factor.AFTER_CHECK_INS, None): [one.trace.after_check_ins for one in lectures],
    }
    for kind in ACTIVITIES:
        changes[Factor.DURING_ACTIVITY, kind] = [
            one.trace.by_activity.get(kind) for one in lectures
        ]
    for (factor, detail), values in changes.items():
        known = {one.id: v for one, v in zip(lectures, values, strict=True) if v is not None}
        if known:
            yield Comparison(factor, detail, tuple(known), (), _mean(list(known.values())))


def _cut(values: list[float], least_gap: float) -> float | None:
    """Where the values part best in two. It looks at no score, so it cannot fish for an effect."""
    ordered = sorted(values)
    fewest = FEWEST_A_SIDE if len(ordered) >= 2 * FEWEST_A_SIDE else 1
    places = [i for i in range(1, len(ordered)) if ordered[i] > ordered[i - 1]]
    gaps = {i: fmean(ordered[i:]) - fmean(ordered[:i]) for i in places}
    wide = [i for i in places if gaps[i] >= least_gap]
    if not wide:
        return None

    def merit(i: int) -> tuple[bool, float]:
        return min(i, len(ordered) - i) >= fewest, i * (len(ordered) - i) * gaps[i] ** 2

    best = max(wide, key=merit)
    return (ordered[best - 1] + ordered[best]) / 2


def _difference(these: list[float], others: list[float]) -> Estimate | None:
    if min(len(these), len(others)) < FEWEST_A_SIDE:
        return None
    freedom = len(these) + len(others) - 2
    pooled = sum((len(side) - 1) * variance(side) for side in (these, others)) / freedom
    pooled = max(pooled, LEAST_DEVIATION_POINTS**2)
    # A small side that varies more than the rest must not borrow their calm.
    apart = sum(variance(side) / len(side) for side in (these, others))
    error = math.sqrt(max(pooled * (1 / len(these) + 1 / len(others)), apart))
    return Estimate(fmean(these) - fmean(others), error, freedom)


def _mean(changes: list[float]) -> Estimate | None:
    if len(changes) < FEWEST_A_SIDE:
        return None
    error = math.sqrt(max(variance(changes), LEAST_DEVIATION_POINTS**2) / len(changes))
    return Estimate(fmean(changes), error, len(changes) - 1)


def _ids(lectures: Sequence[Held]) -> tuple[int, ...]:
    return tuple(lecture.id for lecture in lectures)
