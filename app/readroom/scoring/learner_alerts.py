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

THRESHOLD, DROP, CONFUSION = CAUSES = [Cause(kind, Source.LEARNERS) for kind in Kind]

STALE_S = 600  # a check-in this old no longer says how the class is
DROP_STANDARD_ERRORS = 2.5


class LearnerAlerts:
    def __init__(self, alerts: Alerts, threshold: int, limits: Limits) -> None:
        self._alerts, self._threshold, self._limits = alerts, threshold, limits

    def step(self, at: int, lost_since: Sequence[float], present: int, is_break: bool) -> None:
        """`lost_since` has a time for each learner who is lost."""
        for cause in CAUSES:
            alert = self._alerts.open(cause)
            if alert and (is_break or (cause != CONFUSION and at - alert.raised_at > STALE_S)):
                self._alerts.lapse(cause, at)
        if present and not is_break:
            verdict = self._lost(lost_since, present)
            self._alerts.judge(CONFUSION, verdict, at, len(lost_since), present)

    def take(self, at: int, check_in: CheckIn, earlier: Sequence[CheckIn]) -> None:
        """Judge a check-in that has just closed."""
        answers = check_in.values
        if not answers or not has_coverage(len(answers), check_in.present):
            return
        counts = (len(answers), check_in.present)
        self._alerts.judge(THRESHOLD, self._below(check_in.at, answers), at, *counts)
        before = [value for past in earlier for value in past.values]
        self._alerts.judge(DROP, self._drop(check_in.at, answers, before), at, *counts)

    def _lost(self, since: Sequence[float], present: int) -> Verdict:
        needed = max(min(2, present), math.ceil(self._limits.lost_share * present))
        if alert := self._alerts.open(CONFUSION):
            # By the count that raised it, so that arrivals do not dilute it into a recovery.
            return Ending.RECOVERED if len(since) <= alert.read / 2 else None
        return Finding(int(min(since)), len(since)) if len(since) >= needed else None

    def _below(self, asked_at: int, answers: list[int]) -> Verdict:
        if as_points(fmean(answers)) >= self._threshold:
            return Ending.RECOVERED
        affected = sum(as_points(answer) < self._threshold for answer in answers)
        return Finding(asked_at, affected, fmean(answers))

    def _drop(self, asked_at: int, answers: list[int], before: list[int]) -> Verdict:
        mean, least = fmean(answers), self._limits.answer_drop
        if alert := self._alerts.open(DROP):
            return Ending.RECOVERED if (alert.usual or 0) - mean < least / 2 else None
        if not before or self._alerts.open(THRESHOLD):
            return None
        usual = fmean(before)
        error = math.sqrt(variance(answers) / len(answers) + variance(before) / len(before))
        if usual - mean < max(least, DROP_STANDARD_ERRORS * error):
            return None
        return Finding(asked_at, sum(answer < usual - least for answer in answers), mean, usual)
