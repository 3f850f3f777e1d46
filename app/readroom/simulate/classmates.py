"""Simulated learners: seeded readings with no face behind them, and a planted dip."""

import math
import random
from collections.abc import Iterator

from readroom.scoring.classroom import Choice, Entry, Identity, Joined, Seen
from readroom.vision.reading import TOP_LEVEL, States

NAMES = (
    "Amara", "Ben", "Chen", "Dara", "Elif", "Femi", "Gita", "Hana", "Ivo", "Jun", "Kofi", "Lena",
    "Mateo", "Noor", "Omar", "Priya", "Quinn", "Rosa", "Sami", "Tariq", "Uma", "Vera", "Wen",
    "Yusuf",
)  # fmt: skip
# Repeated through the class: 24 classmates are 14 by name, 8 in the total and 2 without a camera.
CHOICES = (Choice.BY_NAME, Choice.BY_NAME, Choice.CLASS_TOTAL) * 3 + (
    Choice.BY_NAME, Choice.CLASS_TOTAL, Choice.NO_CAMERA,
)  # fmt: skip

DIP_START_S, DIP_END_S, DIP_EVERY_S = 18, 44, 240
DIP_RAMP_S = 6
DIP_DEPTH = 0.62  # of full attention; it takes the class from about 77 to about 37
WANDER, WANDER_TIME_S = 0.09, 20
AWAY_CHANCE, BACK_CHANCE = 0.004, 0.1  # each second


class Classmate:
    def __init__(self, number: int, seed: int) -> None:
        self._random = random.Random(f"{seed} {number}")
        self._seat = f"simulated-{number}"
        self._choice = CHOICES[number % len(CHOICES)]
        lap, place = divmod(number, len(NAMES))
        self._name = f"{NAMES[place]} {lap + 1}" if lap else NAMES[place]
        self._level = self._random.uniform(0.72, 0.95)
        self._feels_dip = self._random.uniform(0.7, 1.3)
        self._puzzled = self._random.uniform(0.02, 0.12)
        self._wander = 0.0
        self._is_away = False

    def join(self, at: float) -> Joined:
        is_named = self._choice == Choice.BY_NAME
        identity = Identity(self._seat, self._name, simulated=True) if is_named else None
        return Joined(at, self._seat, self._choice, identity)

    def second(self, at: float) -> Seen:
        kept = math.exp(-1 / WANDER_TIME_S)
        self._wander = kept * self._wander + self._random.gauss(0, WANDER * math.sqrt(1 - kept**2))
        self._is_away ^= self._random.random() < (BACK_CHANCE if self._is_away else AWAY_CHANCE)
        if self._is_away:
            return Seen(at, self._seat, None)
        slump = dip(at) * self._feels_dip
        attention = min(max(self._level + self._wander - DIP_DEPTH * slump, 0), 1)
        shares = (0.7 * (1 - attention), attention, self._puzzled + 0.1 * slump, self._puzzled / 2)
        return Seen(at, self._seat, States(*(TOP_LEVEL * share for share in shares)))


def dip(at: float) -> float:
    """From 0 outside a dip to 1 at its floor."""
    phase = at % DIP_EVERY_S
    return min(max(min(phase - DIP_START_S, DIP_END_S - phase) / DIP_RAMP_S, 0), 1)


class SimulatedClass:
    def __init__(self, size: int, seed: int = 0) -> None:
        self._classmates = [Classmate(number, seed) for number in range(size)]
        self._has_joined = False

    def second(self, at: float) -> Iterator[Entry]:
        """What the class adds to a lecture's log in this second."""
        if not self._has_joined:
            self._has_joined = True
            yield from (classmate.join(at) for classmate in self._classmates)
        yield from (classmate.second(at) for classmate in self._classmates)
