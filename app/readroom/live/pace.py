"""The pace: how often learners send frames, and how strictly each is held to it."""

import random
import time
from dataclasses import dataclass

USUAL_INTERVAL_S, LONGEST_INTERVAL_S = 1.0, 10.0
BEHIND_S, AT_EASE_S = 0.25, 0.1  # how long frames wait to be read
SLOW_DOWN, SPEED_UP = 1.3, 0.95  # each second
SCATTER = 0.3  # of the interval, either way


class Pace:
    """One interval for everybody, so that overload costs each learner the same."""

    def __init__(self) -> None:
        self.interval = USUAL_INTERVAL_S
        self._last_wait = 0.0

    def step(self, longest_wait: float) -> None:
        """Take the past second's longest wait. One slow second is a hiccup; two are overload."""
        if min(longest_wait, self._last_wait) > BEHIND_S:
            self.interval = min(self.interval * SLOW_DOWN, LONGEST_INTERVAL_S)
        elif longest_wait < AT_EASE_S:
            self.interval = max(self.interval * SPEED_UP, USUAL_INTERVAL_S)
        self._last_wait = longest_wait

    def scattered(self) -> float:
        """The time to one learner's next frame.

        A stall leaves a class sending in step, and its bursts would look like overload for ever.
        """
        reach = min(SCATTER * self.interval, self.interval - USUAL_INTERVAL_S)
        return self.interval + random.uniform(-reach, reach)


@dataclass(slots=True)
class Allowance:
    """A rate limit that forgives a burst, as when a network stalls and then delivers at once."""

    burst: int
    _paid_until: float = 0.0

    def spend(self, now: float, cost_s: float) -> bool:
        if self._paid_until - now > (self.burst - 1) * cost_s + 1e-9:
            return False
        self._paid_until = max(self._paid_until, now) + cost_s
        return True


class Budget:
    """As `Allowance`, for costs that vary: so much at once, and so much more each second."""

    __slots__ = ("_at", "_burst", "_left", "_rate")

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate, self._left, self._at = burst, rate, burst, time.monotonic()

    def spend(self, amount: float) -> bool:
        then, self._at = self._at, time.monotonic()
        self._left = min(self._left + (self._at - then) * self._rate, self._burst) - amount
        return self._left >= 0
