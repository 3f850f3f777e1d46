"""Check-ins: "How closely were you following just now?", answered from 1 to 5 and pooled."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from readroom.scoring.classroom import ANONYMITY_FLOOR

ANSWERS = range(1, 6)
OPEN_S = 60


@dataclass(frozen=True, slots=True)
class Asked:
    at: float


@dataclass(frozen=True, slots=True)
class Answered:
    at: float
    seat: str
    check_in: int  # its `at`
    answer: int


@dataclass(frozen=True)
class CheckIn:
    """All that is shown or stored of one."""

    at: int
    present: int
    answers: int
    counts: Sequence[int] | None  # of each answer; None while they would give someone away

    @property
    def values(self) -> list[int]:
        return [a for a, n in zip(ANSWERS, self.counts or (), strict=False) for _ in range(n)]

    @property
    def mean(self) -> float | None:
        return mean_answer([self])


def mean_answer(check_ins: Iterable[CheckIn]) -> float | None:
    values = [value for check_in in check_ins for value in check_in.values]
    return sum(values) / len(values) if values else None


def as_points(answer: float) -> float:
    """An answer on the 0 to 100 scale of the course's threshold."""
    return 100 * (answer - ANSWERS[0]) / (ANSWERS[-1] - ANSWERS[0])


@dataclass
class OpenCheckIn:
    """Knows who gave which answer, so it lives in memory only, and for a minute at most."""

    at: int
    present: int
    answers: dict[str, int] = field(default_factory=dict)

    def pooled(self) -> CheckIn:
        given = list(self.answers.values())
        counts = [given.count(a) for a in ANSWERS] if len(given) >= ANONYMITY_FLOOR else None
        return CheckIn(self.at, max(self.present, len(given)), len(given), counts)


def random_gap_s(seed: str, every_minutes: int) -> float:
    """Half to one and a half times the mean, so that nobody can see a check-in coming."""
    return 60 * every_minutes * random.Random(seed).uniform(0.5, 1.5)
