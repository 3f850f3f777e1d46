"""The alert "The class is disengaged": the score has stayed below the course's threshold."""

from collections import deque
from dataclasses import dataclass, replace
from statistics import fmean

DEFAULT_THRESHOLD = 50
WINDOW_S = 12  # long enough that one glance aside in a tiny class is not an alert
RECOVERY_POINTS = 5  # above the threshold, so that a class hovering on it alerts once
COOLDOWN_S = 30  # after a recovery
COVERAGE_FLOOR = 1 / 3  # fewer than this cannot speak for the class


@dataclass(frozen=True)
class Alert:
    """Times are seconds since the lecture began."""

    since: int
    raised_at: int
    score: float  # when it was raised
    read: int
    present: int
    recovered_at: int | None = None


def has_coverage(read: int, present: int) -> bool:
    return read > 0 and read >= COVERAGE_FLOOR * present


class ThresholdRule:
    def __init__(self, threshold: float, latest: Alert | None = None) -> None:
        """`latest` lets a lecture's new owner carry on from the stored alert."""
        self.threshold = threshold
        self.latest = latest
        self._window: deque[float] = deque(maxlen=WINDOW_S)
        self._below_since: int | None = None

    def step(self, at: int, score: float | None, read: int, present: int) -> Alert | None:
        """Take one second's unsmoothed score. Returns the alert if it was raised or recovered."""
        if score is None or not has_coverage(read, present):
            # Unknown is evidence of neither a lapse nor a recovery; what was known ages away.
            if self._window:
                self._window.popleft()
            if not self._window:
                self._below_since = None
            return None
        self._window.append(score)
        if score >= self.threshold:
            self._below_since = None
        elif self._below_since is None:
            self._below_since = at
        if len(self._window) < WINDOW_S // 2:
            return None

        level, latest = fmean(self._window), self.latest
        if latest and latest.recovered_at is None:
            if min(level, score) < self.threshold + RECOVERY_POINTS:
                return None
            self.latest = replace(latest, recovered_at=at)
            return self.latest
        cooling = (
            latest and latest.recovered_at is not None and at - latest.recovered_at < COOLDOWN_S
        )
        if level >= self.threshold or self._below_since is None or cooling:
            return None
        self.latest = Alert(self._below_since, at, level, read, present)
        return self.latest
