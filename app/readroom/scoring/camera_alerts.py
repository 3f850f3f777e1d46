"""The three alerts from the camera. They take each second's unsmoothed figures."""

import math
from collections import deque
from itertools import takewhile
from statistics import median
from typing import NamedTuple

from readroom.scoring.alerts import (
    Alert,
    Alerts,
    Cause,
    Ending,
    Finding,
    Kind,
    Limits,
    Source,
    Verdict,
    has_coverage,
)
from readroom.scoring.classroom import ClassSecond
from readroom.scoring.levels import Change, Levels

THRESHOLD, DROP, CONFUSION = CAUSES = [Cause(kind, Source.CAMERA) for kind in Kind]

WINDOW_S = 14  # of which three quarters must agree, so that a glance by everyone is no alert
HISTORY_S = 60
BEFORE = slice(-27, -17)  # the seconds that a sudden fall is compared with
SUDDEN_SHARE = 0.9  # so short a time gives wandering less room
CLEARLY_BELOW_DEVIATIONS = 2.0  # nearer the threshold than this, it must last all of HISTORY_S
RECOVERY_POINTS = 5  # above the threshold, so that a class hovering on it alerts once
WORSE_POINTS = 12
LEVEL_KNOWN_S = 60
CALM_POINTS, MOST_LURCHING = 13, 1.15
FALLEN_SHARE = 0.25
NEW_NORMAL_S = 600  # a drop this old is the lecture's level, and must not hide the next
GRACE_S = 30  # after a break or an exercise, for people to turn back


class _Second(NamedTuple):
    at: int
    score: float
    change: Change


class CameraAlerts:
    def __init__(self, alerts: Alerts, threshold: int, limits: Limits, turnover: float) -> None:
        self.levels = Levels(limits.drop_points, turnover)
        self._alerts, self._threshold, self._limits = alerts, threshold, limits
        self._history: deque[_Second] = deque(maxlen=HISTORY_S)
        self._known_s = 0
        self._quiet_until = 0

    def step(self, second: ClassSecond, is_suspended: bool) -> None:
        alerts, at = self._alerts, second.at
        if is_suspended:
            self._quiet_until = at + GRACE_S
            self._history.clear()
            for cause in CAUSES:
                alerts.lapse(cause, at)
        drop, below = alerts.open(DROP), alerts.open(THRESHOLD)
        if drop and at - drop.raised_at > NEW_NORMAL_S:
            alerts.lapse(DROP, at)
            self.levels.start_again()
            self._history.clear()
            drop = None
        if below and at - below.raised_at > NEW_NORMAL_S:  # raised anew if it still holds
            alerts.lapse(THRESHOLD, at)
        is_quiet = at < self._quiet_until
        learns = not (is_quiet or drop or below or alerts.open(CONFUSION))
        change = self.levels.step(at, second.counted, learns, drop.usual if drop else None)

        figures = second.figures
        if is_quiet or not (change and figures and has_coverage(second.read, second.present)):
            # Unknown is evidence of neither a lapse nor a recovery; what was known ages away.
            if self._history and at - self._history[-1].at > WINDOW_S:
                self._history.clear()
            return
        self._history.append(_Second(at, figures.score, change))
        self._known_s += 1
        if len(self._history) < WINDOW_S:
            return
        history = list(self._history)
        for cause, rule in zip(CAUSES, (self._below, self._drop, self._confusion), strict=True):
            alerts.judge(cause, rule(history, second), at, second.read, second.present)

    def _below(self, history: list[_Second], second: ClassSecond) -> Verdict:
        """Both the class score and its steadied form must say so."""
        threshold, now = self._threshold, history[-1]

        def affected() -> int:
            return sum(figures.score < threshold for figures in second.counted.values())

        if alert := self._alerts.open(THRESHOLD):
            lows = [min(s.score, s.change.steadied) for s in history]
            is_back = len(lows) == HISTORY_S and min(lows) >= threshold
            if is_back or median(lows[-WINDOW_S // 2 :]) >= threshold + RECOVERY_POINTS:
                return Ending.RECOVERED
            return _worsening(alert, history, affected())
        if max(now.score, now.change.steadied) >= threshold:
            return None
        highs = [max(s.score, s.change.steadied) for s in history]
        most = threshold / 3 if second.read < 3 else threshold / 2  # or nothing could be clear
        margin = min(CLEARLY_BELOW_DEVIATIONS * now.change.noise, most)
        is_clear = _mostly_under(highs[-WINDOW_S:]) < threshold - margin
        is_long = len(highs) == HISTORY_S and _mostly_under(highs) < threshold
        if not (is_clear or is_long):
            return None
        return Finding(_since(history, [h < threshold for h in highs]), affected(), now.score)

    def _drop(self, history: list[_Second], _second: ClassSecond) -> Verdict:
        least, now = self._limits.drop_points, history[-1]
        if alert := self._alerts.open(DROP):
            fall = (alert.usual or 0) - (alert.score or 0)
            lately = median(s.change.points for s in history[-WINDOW_S:])
            if lately > -max(least / 2, min(least, fall / 3)):
                return Ending.RECOVERED
            is_told = self._alerts.open(THRESHOLD)
            return None if is_told else _worsening(alert, history, now.change.fallen)
        change = now.change
        if change.points > -least or self._known_s < LEVEL_KNOWN_S:
            return None
        if self._alerts.open(THRESHOLD) or change.fallen < _several(change.learners, FALLEN_SHARE):
            return None
        points = [s.change.points for s in history]
        fall = -_mostly_under(points[-WINDOW_S:])
        sudden_fall = fall + median(points[BEFORE] or [0])
        noise = median(s.change.noise for s in history[-WINDOW_S:])
        # Learners who wander a lot do it in lurches, whose means stray further than a bell curve's.
        lurching = min(max(noise * math.sqrt(change.learners) / CALM_POINTS, 1), MOST_LURCHING)
        beyond = self._limits.drop_deviations * noise * lurching
        if fall < least or max(fall, sudden_fall / SUDDEN_SHARE) < beyond:
            return None
        since = _since(history, [p < -fall / 2 for p in points])
        return Finding(since, change.fallen, now.score, now.score - change.points)

    def _confusion(self, history: list[_Second], _second: ClassSecond) -> Verdict:
        change = history[-1].change
        needed = _several(change.learners, self._limits.puzzled_share)
        if self._alerts.open(CONFUSION):
            is_calm = _mostly_under([s.change.puzzled for s in history[-WINDOW_S:]]) <= needed / 2
            return Ending.RECOVERED if is_calm else None
        if change.puzzled < needed:
            return None
        puzzled = [s.change.puzzled >= needed for s in history]
        if sum(puzzled[-WINDOW_S:]) <= WINDOW_S / 2:  # a frown is shorter than a lapse
            return None
        return Finding(_since(history, puzzled), change.puzzled)


def _worsening(alert: Alert, history: list[_Second], affected: int) -> Finding | None:
    level = _mostly_under([max(s.score, s.change.steadied) for s in history[-WINDOW_S:]])
    is_worse = affected and (alert.score or 0) - level >= max(
        WORSE_POINTS, 2 * history[-1].change.noise
    )
    return Finding(alert.since, affected, level) if is_worse else None


def _several(learners: int, share: float) -> int:
    """One learner is not the class, unless they are all of it."""
    return 1 if learners == 1 else max(2, math.ceil(share * learners))


def _mostly_under(values: list[float]) -> float:
    """The upper quartile."""
    return sorted(values)[len(values) * 3 // 4]


def _since(history: list[_Second], holds: list[bool]) -> int:
    """The start of the latest run of seconds in which it held, bridging single exceptions."""
    backwards = holds[::-1]
    run = sum(1 for _ in takewhile(any, zip(backwards, [*backwards[1:], False], strict=True)))
    return history[-max(run, 1)].at
