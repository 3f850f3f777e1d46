"""The three alerts from what learners say. They need no camera."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from readroom.scoring.alerts import (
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
from readroom.scoring.check_ins import CheckIn, as_points
from readroom.scoring.classroom import Classroom
from readroom.scoring.signals import Signal, Signals

THRESHOLD, DROP, CONFUSION = CAUSES = [Cause(kind, Source.LEARNERS) for kind in Kind]

STALE_S = 600  # a check-in this old no longer says how the class is
DROP_STANDARD_ERRORS = 2.5


class LearnerAlerts:
    def __init__(self, alerts: Alerts, threshold: int, limits: Limits) -> None:
        self._alerts, self._threshold, self._limits = alerts, threshold, limits
        self._were_lost: set[str] = set()  # seats, since the open alert was raised

    def step(self, at: int, signals: Signals, classroom: Classroom, is_break: bool) -> None:
        for cause in CAUSES:
            alert = self._alerts.open(cause)
            if alert and (is_break or (cause != CONFUSION and at - alert.raised_at > STALE_S)):
                self._alerts.lapse(cause, at)
        if (present := len(classroom)) and not is_break:
            since = signals.times(Signal.LOST, classroom)
            verdict = self._lost(since, signals, present)
            self._alerts.judge(CONFUSION, verdict, at, len(since), present)

    def take(self, at: int, check_in: CheckIn, earlier: Sequence[CheckIn]) -> None:
        """Judge a check-in that has just closed."""
        if not speaks_for_the_class(check_in):
            return
        mean, least = check_in.mean or 0, self._limits.answer_drop
        low: Verdict = low_answers(check_in, self._threshold) or Ending.RECOVERED
        if (alert := self._alerts.open(THRESHOLD)) and isinstance(low, Finding):
            if (alert.score or 0) - mean >= least:  # much worse, and of another time: a new alert
                self._alerts.supersede(THRESHOLD, at)
            else:
                low = None
        self._alerts.judge(THRESHOLD, low, at, check_in.answers, check_in.present)

        fall: Verdict = None
        if alert := self._alerts.open(DROP):
            fall = Ending.RECOVERED if (alert.usual or 0) - mean < least / 2 else None
        elif not self._alerts.open(THRESHOLD):
            fall = fallen_answers(check_in, earlier, least)
        self._alerts.judge(DROP, fall, at, check_in.answers, check_in.present)

    def _lost(self, since: Sequence[float], signals: Signals, present: int) -> Verdict:
        needed = max(min(2, present), math.ceil(self._limits.lost_share * present))
        # An open one goes by its own count, so that arrivals do not dilute it, and counts those
        # who are away too, so that a reload does not end it.
        alert, lost = self._alerts.open(CONFUSION), signals.standing(Signal.LOST)
        self._were_lost = self._were_lost | lost if alert else lost
        if alert:
            if len(lost) <= alert.read / 2:  # mere fading is no recovery
                caught_up = self._were_lost & signals.standing(Signal.GOT_IT)
                return Ending.RECOVERED if len(caught_up) >= alert.read / 2 else Ending.LAPSED
            needed = 2 * alert.read
        return Finding(int(min(since)), len(since)) if len(since) >= needed else None


def speaks_for_the_class(check_in: CheckIn) -> bool:
    return bool(check_in.counts) and has_coverage(check_in.answers, check_in.present)


def low_answers(check_in: CheckIn, threshold: int) -> Finding | None:
    if as_points(mean := fmean(answers := check_in.values)) >= threshold:
        return None
    return Finding(check_in.at, sum(as_points(answer) < threshold for answer in answers), mean)


def fallen_answers(check_in: CheckIn, earlier: Sequence[CheckIn], least: float) -> Finding | None:
    answers, before = check_in.values, [value for past in earlier for value in past.values]
    if not before:
        return None
    mean, usual = fmean(answers), fmean(before)
    error = math.sqrt(variance(answers) / len(answers) + variance(before) / len(before))
    if usual - mean < max(least, DROP_STANDARD_ERRORS * error):
        return None
    return Finding(check_in.at, sum(answer < usual - least for answer in answers), mean, usual)
