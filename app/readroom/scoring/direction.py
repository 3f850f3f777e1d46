"""Which way the class score is going."""

from collections import deque
from statistics import fmean
from typing import Literal

LOOK_BACK_S = 30
EARLIER_S = 10  # of the look-back, the oldest part, which now is compared with
NOTABLE_POINTS = 4

Word = Literal["rising", "steady", "falling"]


class Direction:
    def __init__(self) -> None:
        self._scores: deque[float | None] = deque(maxlen=LOOK_BACK_S)

    def step(self, score: float | None) -> Word | None:
        """Take one second's displayed score. None until there is something to compare."""
        earlier = [known for known in self._scores if known is not None][:EARLIER_S]
        self._scores.append(score)
        if score is None or not earlier:
            return None
        change = score - fmean(earlier)
        return "steady" if abs(change) < NOTABLE_POINTS else "rising" if change > 0 else "falling"
