"""One learner's displayed states: steady through a blink or a glance, quick to a real change."""

import math

from readroom.scoring.index import Coefficients
from readroom.vision.reading import States

SETTLE_S = 1.5  # time constant
GLANCE_S = 8  # looking down for no longer than this is a glance, and changes nothing
STALE_S = 15  # after a gap this long, the old value says nothing about now


class Display:
    def __init__(self, coefficients: Coefficients) -> None:
        self._score = coefficients.score
        self._shown = self._previous = States(0, 0, 0, 0)
        self._at = self._looked_up_at = -math.inf

    def update(self, states: States, looks_down: bool, at: float) -> States:
        elapsed, self._at = at - self._at, at
        if elapsed > STALE_S:
            self._shown = self._previous = states
        if not looks_down:
            self._looked_up_at = at
        elif at - self._looked_up_at <= GLANCE_S:
            return self._shown
        # A fall counts once two frames in a row show it; a blink or a syllable spoils only one.
        target = max(self._previous, states, key=self._score)
        self._previous = states
        share = 1 - math.exp(-max(elapsed, 0) / SETTLE_S)
        self._shown = States(
            *(a + share * (b - a) for a, b in zip(self._shown, target, strict=True))
        )
        return self._shown
