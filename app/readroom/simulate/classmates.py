"""Simulated learners: seeded readings, signals and answers, and a planted dip."""

import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from readroom.scoring.check_ins import ANSWERS, Answered
from readroom.scoring.classroom import Choice, Identity, Joined, Seen
from readroom.scoring.fold import Entry
from readroom.scoring.signals import Signal, Signalled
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
ANSWER_CHANCE = 0.25  # likewise
SIGNAL_CHANCES = {
    Signal.LOST: 0.0002,
    Signal.SLOWER: 0.0003,
    Signal.FASTER: 0.0002,
    Signal.GOT_IT: 0.002,
}
SIGNAL_CHANCES_IN_A_DIP = {Signal.LOST: 0.06, Signal.SLOWER: 0.02}  # for the third who speak up
CATCH_ON_CHANCE = 0.05  # for someone lost, once the dip is over


class Mood(NamedTuple):
    dip: float  # from 0 to 1
    tiredness: float = 0  # of full attention
    puzzlement: float = 0


class Classmate:
    def __init__(self, number: int, seed: int, has_camera: bool, course_id: int) -> None:
        self._random = random.Random(f"{seed} {number}")
        self._seat = f"simulated-{course_id}-{number}"
        self._choice = CHOICES[number % len(CHOICES)] if has_camera else Choice.NO_CAMERA
        lap, place = divmod(number, len(NAMES))
        self._name = f"{NAMES[place]} {lap + 1}" if lap else NAMES[place]
        self._level = self._random.uniform(0.72, 0.95)
        self._feels_dip = self._random.uniform(0.7, 1.3)
        self._puzzled = self._random.uniform(0.02, 0.12)
        self._speaks_up = number % 3 == 1
        self._wander = 0.0
        self._is_away = self._is_lost = False
        self._answered: int | None = None

    def join(self, at: float) -> Joined:
        is_named = self._choice == Choice.BY_NAME
        identity = Identity(self._seat, self._name, simulated=True) if is_named else None
        return Joined(at, self._seat, self._choice, identity)

    def second(self, at: float, mood: Mood, check_in: int | None) -> Iterator[Entry]:
        kept = math.exp(-1 / WANDER_TIME_S)
        self._wander = kept * self._wander + self._random.gauss(0, WANDER * math.sqrt(1 - kept**2))
        self._is_away ^= self._random.random() < (BACK_CHANCE if self._is_away else AWAY_CHANCE)
        if self._is_away:
            yield Seen(at, self._seat, None)
            return
        slump = mood.dip * self._feels_dip
        level = self._level + self._wander - mood.tiredness
        attention = min(max(level - DIP_DEPTH * slump, 0), 1)
        shares = (
            0.7 * (1 - attention),
            attention,
            self._puzzled + 0.1 * slump + mood.puzzlement,
            self._puzzled / 2,
        )
        yield Seen(at, self._seat, States(*(TOP_LEVEL * share for share in shares)))
        yield from self._signals(at, is_in_dip=mood.dip > 0.4 and self._speaks_up)
        if check_in not in (None, self._answered) and self._random.random() < ANSWER_CHANCE:
            self._answered = check_in
            answer = round(0.6 + 4.2 * attention + self._random.gauss(0, 0.7))
            yield Answered(at, self._seat, check_in or 0, min(max(answer, ANSWERS[0]), ANSWERS[-1]))

    def _signals(self, at: float, is_in_dip: bool) -> Iterator[Signalled]:
        chances = SIGNAL_CHANCES_IN_A_DIP if is_in_dip else SIGNAL_CHANCES
        if self._is_lost and not is_in_dip:
            chances = {Signal.GOT_IT: CATCH_ON_CHANCE}
        for signal, chance in chances.items():
            if self._random.random() < chance:
                self._is_lost = signal == Signal.LOST or (self._is_lost and signal != Signal.GOT_IT)
                yield Signalled(at, self._seat, signal)


def regular_dips(at: float) -> Mood:
    phase = at % DIP_EVERY_S
    return Mood(min(max(min(phase - DIP_START_S, DIP_END_S - phase) / DIP_RAMP_S, 0), 1))


class SimulatedClass:
    def __init__(
        self,
        size: int,
        seed: int = 0,
        has_cameras: bool = True,
        course_id: int = 0,
        mood_at: Callable[[float], Mood] = regular_dips,
    ) -> None:
        self._mood_at = mood_at
        self._classmates = [
            Classmate(number, seed, has_cameras, course_id) for number in range(size)
        ]
        self._has_joined = False

    def second(self, at: float, check_in: int | None = None) -> Iterator[Entry]:
        """What the class adds to a lecture's log in this second."""
        if not self._has_joined:
            self._has_joined = True
            yield from (classmate.join(at) for classmate in self._classmates)
        mood = self._mood_at(at)
        for classmate in self._classmates:
            yield from classmate.second(at, mood, check_in)
