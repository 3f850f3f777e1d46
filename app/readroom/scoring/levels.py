"""How the class has changed, measured on each learner against their own level in this lecture.

The class score moves whenever someone joins or leaves. These figures do not.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from readroom.scoring.classroom import Figures

MEMORY_S = 3600  # of a learner's level; so long that a slow slide does not take it along
WANDER_MEMORY_S = 600
SETTLING_S = 10  # a newcomer has no level to fall from
FORGET_S = 1800
TURNOVER_FADES_S = 60
# The wander that is assumed until this class shows its own, and the least that is believed.
USUAL_WANDER_POINTS, LEAST_WANDER_POINTS, USUAL_WANDER_WEIGHT_S = 10, 8, 40
PUZZLED_LEVELS = 0.75  # a quarter of confusion's range


class Change(NamedTuple):
    """One second. It rests on those who have a level and are not writing."""

    points: float  # from their own levels
    noise: float  # the standard deviation that wandering alone gives `points`
    usual: float  # the class score, were everyone at their own level
    steadied: float  # the class score, less what writing and recent turnover did to it
    learners: int
    fallen: int
    puzzled: int


@dataclass(slots=True)
class _Level:
    score: float
    confusion: float
    seconds: int = 0
    seen_at: int = 0


class Levels:
    def __init__(self, fallen_points: float, turnover: float) -> None:
        self._fallen_points = fallen_points
        self.turnover = turnover  # the points that coming and going have added to the class score
        self._recent_turnover = 0.0
        self._levels: dict[str, _Level] = {}
        self._seats: Collection[str] = ()
        self._variance, self._variance_s = float(USUAL_WANDER_POINTS**2), USUAL_WANDER_WEIGHT_S

    def step(
        self, at: int, counted: Mapping[str, Figures], learns: bool, fell_from: float | None
    ) -> Change | None:
        """A dip must not become the level, so nobody `learns` in one.

        `fell_from` is the level of an open drop, for when all who had a level have been lost.
        """
        self._recent_turnover *= 1 - 1 / TURNOVER_FADES_S
        if not counted:
            return None
        levels = self._levels
        settled = [
            (now, level)
            for seat, now in counted.items()
            if not now.is_writing and (level := levels.get(seat)) and level.seconds >= SETTLING_S
        ]
        gaps = [now.score - level.score for now, level in settled]
        puzzled = sum(
            now.measured.confusion - level.confusion >= PUZZLED_LEVELS for now, level in settled
        )
        if gaps:
            points = sum(gaps) / len(gaps)
        elif fell_from is not None:
            points = sum(now.score for now in counted.values()) / len(counted) - fell_from
        else:
            points = 0

        self._learn_levels(at, counted, points, learns)
        usual = self._follow_turnover(at, counted.keys())
        if learns:
            self._learn_wander(gaps, points)
        if all(now.is_writing for now in counted.values()):
            return None
        return Change(
            points=points,
            noise=max(math.sqrt(self._variance), LEAST_WANDER_POINTS) / math.sqrt(len(gaps) or 1),
            usual=usual,
            steadied=usual + points - self._recent_turnover,
            learners=len(gaps),
            fallen=sum(gap <= -self._fallen_points for gap in gaps),
            puzzled=puzzled,
        )

    def start_again(self) -> None:
        """Take the coming seconds as everyone's level."""
        for level in self._levels.values():
            level.seconds = 0

    def _learn_levels(
        self, at: int, counted: Mapping[str, Figures], points: float, learns: bool
    ) -> None:
        for seat, now in counted.items():
            if not (level := self._levels.get(seat)):
                level = self._levels[seat] = _Level(now.score - points, now.measured.confusion)
            level.seen_at = at
            is_new = level.seconds < SETTLING_S
            if now.is_writing or not (learns or is_new):
                continue
            level.seconds = min(level.seconds + 1, MEMORY_S)
            # Someone who arrives in a dip is taken to share it, or arrivals would end it.
            score = now.score - points if is_new else now.score
            level.score += (score - level.score) / level.seconds
            level.confusion += (now.measured.confusion - level.confusion) / level.seconds

    def _learn_wander(self, gaps: list[float], mean: float) -> None:
        """From how learners differ in one second, which a change in all of them leaves alone."""
        if len(gaps) > 1:
            variance = sum((gap - mean) ** 2 for gap in gaps) / (len(gaps) - 1)
            self._variance_s = min(self._variance_s + 1, WANDER_MEMORY_S)
            self._variance += (variance - self._variance) / self._variance_s

    def _follow_turnover(self, at: int, seats: Collection[str]) -> float:
        """Returns the mean level of these seats."""
        usual = self._mean_level(seats)
        if self._seats and seats != self._seats:
            jump = usual - self._mean_level(self._seats)
            self.turnover += jump
            self._recent_turnover += jump
        self._seats = seats
        if at % 60 == 0:
            self._levels = {
                s: own for s, own in self._levels.items() if at - own.seen_at < FORGET_S
            }
        return usual

    def _mean_level(self, seats: Collection[str]) -> float:
        return sum(self._levels[seat].score for seat in seats) / len(seats)
