"""Alerts, and their life: raised, perhaps dismissed, and then recovered or lapsed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum
from typing import NamedTuple

DEFAULT_THRESHOLD = 50
COOLDOWN_S = 60  # after an alert ends, before the next of its cause
COVERAGE_FLOOR = 1 / 3  # fewer than this cannot speak for the class


class Kind(StrEnum):
    THRESHOLD = "threshold"
    DROP = "drop"
    CONFUSION = "confusion"


class Source(StrEnum):
    CAMERA = "camera"
    LEARNERS = "learners"  # what they say: signals and check-ins


class Cause(NamedTuple):
    kind: Kind
    source: Source


class Limits(NamedTuple):
    drop_points: float  # the least fall of the camera's score that is worth a glance
    drop_deviations: float  # and how far beyond the class's wandering it must be
    puzzled_share: float
    lost_share: float
    answer_drop: float  # of a check-in's mean, from 1 to 5


class Sensitivity(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"

    @property
    def limits(self) -> Limits:
        return _LIMITS[self]


# `readroom bench alerts` measures what the first two cost and catch.
_LIMITS = {
    Sensitivity.LOW: Limits(15, 4.6, 0.35, 0.25, 1.0),
    Sensitivity.NORMAL: Limits(10, 3.65, 0.25, 0.15, 0.75),
    Sensitivity.HIGH: Limits(7, 3.0, 0.15, 0.08, 0.5),
}


@dataclass(frozen=True)
class Alert:
    """Times are seconds since the lecture began; figures are from its raising or worsening."""

    kind: Kind
    source: Source
    since: int
    raised_at: int
    score: float | None  # the class score, or a check-in's mean; None for confusion
    usual: float | None  # what a drop fell from
    affected: int | None  # how many of those read it is about
    read: int  # or, when the source is the learners, how many spoke
    present: int
    recovered_at: int | None = None
    lapsed_at: int | None = None  # ended with no recovery seen: suspended, or grown old
    dismissed_at: int | None = None

    @property
    def cause(self) -> Cause:
        return Cause(self.kind, self.source)

    @property
    def ended_at(self) -> int | None:
        return self.lapsed_at if self.recovered_at is None else self.recovered_at


class Finding(NamedTuple):
    """A rule's reason to raise an alert. For one that is open, it has become much worse."""

    since: int
    affected: int
    score: float | None = None
    usual: float | None = None


class Ending(Enum):
    RECOVERED = "recovered"
    LAPSED = "lapsed"


Verdict = Finding | Ending | None  # None: no evidence either way


def has_coverage(read: int, present: int) -> bool:
    return read > 0 and read >= COVERAGE_FLOOR * present


class Alerts:
    def __init__(self, stored: Iterable[Alert] = ()) -> None:
        """`stored` lets a lecture's new owner carry on."""
        self.all = {(alert.cause, alert.raised_at): alert for alert in stored}
        self._latest = {alert.cause: alert for alert in self.all.values()}
        self._changed: list[Alert] = []
        self.is_judge = True  # otherwise another process decides, and this one adopts its alerts

    def open(self, cause: Cause) -> Alert | None:
        latest = self._latest.get(cause)
        return latest if latest and latest.ended_at is None else None

    def judge(self, cause: Cause, verdict: Verdict, at: int, read: int, present: int) -> None:
        if verdict is None or not self.is_judge:
            return
        latest = self._latest.get(cause)
        if latest and latest.ended_at is None:
            if verdict is Ending.RECOVERED:
                self._revise(replace(latest, recovered_at=at))
            elif verdict is Ending.LAPSED:
                self._revise(replace(latest, lapsed_at=at))
            else:
                worse = replace(latest, score=verdict.score, affected=verdict.affected)
                self._revise(replace(worse, read=read, present=present, dismissed_at=None))
        elif isinstance(verdict, Finding) and not self._is_cooling(cause, at):
            since, affected, score, usual = verdict
            self._revise(Alert(*cause, since, at, score, usual, affected, read, present))

    def lapse(self, cause: Cause, at: int) -> None:
        self.judge(cause, Ending.LAPSED, at, 0, 0)

    def supersede(self, cause: Cause, at: int) -> None:
        """Lapse it, with no cooldown before the next."""
        if self.is_judge:
            self.lapse(cause, at)
            del self._latest[cause]

    def dismiss(self, cause: Cause, at: int) -> None:
        """It stays open, and so is not raised again, but it leaves the page."""
        if self.is_judge and (alert := self.open(cause)) and alert.dismissed_at is None:
            self._revise(replace(alert, dismissed_at=at))

    def adopt(self, alert: Alert) -> None:
        """Unless it is an older form of one that has ended here."""
        known, latest = self.all.get((alert.cause, alert.raised_at)), self._latest.get(alert.cause)
        if alert != known and not (known and known.ended_at is not None):
            self._revise(alert)
            if latest and latest.raised_at > alert.raised_at:
                self._latest[alert.cause] = latest

    def take_changes(self) -> list[Alert]:
        changed, self._changed = self._changed, []
        return changed

    def _is_cooling(self, cause: Cause, at: int) -> bool:
        ended_at = self._latest[cause].ended_at if cause in self._latest else None
        return ended_at is not None and at - ended_at < COOLDOWN_S

    def _revise(self, alert: Alert) -> None:
        self.all[alert.cause, alert.raised_at] = self._latest[alert.cause] = alert
        self._changed.append(alert)
