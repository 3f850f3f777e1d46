"""One learner's displayed states: steady through a blink or a glance, quick to a real change."""

import math

from readroom.scoring.index import Coefficients
from readroom.vision.reading import States

SETTLE_S = 1.5  # time constant
GLANCE_S = 8  # looking down for no longer than this is a glance, and changes nothing
STALE_S = 15  # after a gap this long, the old value says nothing about now


class Display:
    def __init__(self, coefficients: Coefficients) -> None:
        self._index = coefficients.index
        self._shown = self._previous = States(0, 0, 0, 0)
        self._previous_index = 0.0
        self._at = self._looked_up_at = -math.inf

    def update(self, states: States, looks_down: bool, at: float) -> States:
        elapsed, self._at = at - self._at, at
        index = self._index(states)
        if elapsed > STALE_S:
            self._shown, self._previous, self._previous_index = states, states, index
        if not looks_down:
            self._looked_up_at = at
        elif at - self._looked_up_at <= GLANCE_S:
            return self._shown
        # A fall counts once two frames in a row show it; a blink or a syllable spoils only one.
        target = self._previous if self._previous_index >= index else states
        self._previous, self._previous_index = states, index
        share = 1 - math.exp(-max(elapsed, 0) / SETTLE_S)
        self._shown = States._make(
            [a + share * (b - a) for a, b in zip(self._shown, target, strict=True)]
        )
        return self._shown
