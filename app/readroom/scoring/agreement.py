"""Does the camera agree with the check-ins? A correlation, from sums that name nobody.

Answers are not independent: they share a learner, a check-in or a lecture. Where both the camera
and the answers are alike within such a group, each pair in it adds the product of those two
likenesses to the correlation's variance. The sums hold what it takes to estimate that.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from typing import NamedTuple

BAND_POINTS = 10  # an exact score would be a fingerprint by which the sums could be unpicked
FEWEST_A_CHECK_IN = 5  # learners with both an answer and a score
FEWEST_LEARNERS, FEWEST_ANSWERS = 5, 30
FEWEST_PAIRS = 20  # to estimate a likeness from; with fewer it is taken to be complete
USEFUL = 0.3  # a weaker correlation explains under a tenth of the answers' variance
Z_95 = 1.96


class Pair(NamedTuple):
    camera: int  # in bands
    answer: int


@dataclass(frozen=True)
class Sums:
    """One lecture's. `_couples` counts the ways to pick two answers from one learner or check-in;
    `_camera` and `_answer` sum those couples' squared differences."""

    learners: int = 0
    answers: int = 0
    camera: int = 0
    answer: int = 0
    camera_squared: int = 0
    answer_squared: int = 0
    product: int = 0
    learner_couples: int = 0
    learner_camera: int = 0
    learner_answer: int = 0
    check_in_couples: int = 0
    check_in_camera: int = 0
    check_in_answer: int = 0

    def __add__(self, other: "Sums") -> "Sums":
        added = Sums(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
        # Nothing tells whether they are the same learners, so take it that they are.
        return replace(added, learners=max(self.learners, other.learners))


class Tally:
    """A running lecture's pairs, in memory only."""

    def __init__(self, stored: Sums) -> None:
        self._stored = stored
        self._by_learner: dict[str, list[Pair]] = defaultdict(list)
        self._by_check_in: list[list[Pair]] = []

    def add(self, answers: Mapping[str, int], scores: Mapping[str, float]) -> Sums | None:
        """A check-in's answers and the scores before it, by seat. Returns the new sums, if any."""
        pairs = {
            seat: Pair(round(scores[seat] / BAND_POINTS), answer)
            for seat, answer in answers.items()
            if seat in scores
        }
        if len(pairs) < FEWEST_A_CHECK_IN:
            return None
        self._by_check_in.append(list(pairs.values()))
        for seat, pair in pairs.items():
            self._by_learner[seat].append(pair)
        every = [pair for group in self._by_check_in for pair in group]
        return self._stored + Sums(
            len(self._by_learner),
            *_moments(every),
            sum(camera * answer for camera, answer in every),
            *_couples(map(_moments, self._by_learner.values())),
            *_couples(map(_moments, self._by_check_in)),
        )


class Verdict(StrEnum):
    TOO_LITTLE = "too_little"
    AGREES = "agrees"
    DOES_NOT = "does_not"


class Estimate(NamedTuple):
    correlation: float
    low: float
    high: float


@dataclass(frozen=True)
class Agreement:
    answers: int
    learners: int  # at least
    lectures: int
    estimate: Estimate | None

    @property
    def verdict(self) -> Verdict:
        if self.estimate and self.estimate.high < USEFUL:
            return Verdict.DOES_NOT
        return Verdict.AGREES if self.estimate and self.estimate.low > 0 else Verdict.TOO_LITTLE


def agreement(lectures: Sequence[Sums]) -> Agreement:
    total = sum(lectures, Sums())
    is_enough = total.learners >= FEWEST_LEARNERS and total.answers >= FEWEST_ANSWERS
    estimate = _estimate(total, lectures) if is_enough else None
    return Agreement(total.answers, total.learners, len(lectures), estimate)


def _estimate(total: Sums, lectures: Sequence[Sums]) -> Estimate | None:
    n = total.answers
    everything = _couples([astuple(total)[1:6]])
    _, camera_spread, answer_spread = everything
    if not answer_spread:  # everyone always gave the same answer
        return None
    covariation = n * total.product - total.camera * total.answer
    correlation = covariation / math.sqrt(camera_spread * answer_spread) if camera_spread else 0

    by_learner = (total.learner_couples, total.learner_camera, total.learner_answer)
    by_check_in = (total.check_in_couples, total.check_in_camera, total.check_in_answer)
    in_lectures = _couples(astuple(lecture)[1:6] for lecture in lectures)
    by_lecture = [a - b - c for a, b, c in zip(in_lectures, by_learner, by_check_in, strict=True)]
    # The same learners come back each week, unrecognised, so count their couples across lectures.
    learner_couples = max(total.learner_couples, n * (n / total.learners - 1) / 2)
    shared = (
        learner_couples * _likeness(by_learner, everything)
        + total.check_in_couples * _likeness(by_check_in, everything)
        + by_lecture[0] * _likeness(by_lecture, everything)
    )
    independent = n / (1 + 2 * shared / n)
    if independent <= 4:
        return None
    middle, reach = (
        math.atanh(max(-0.999, min(correlation, 0.999))),
        Z_95 / (independent - 3) ** 0.5,
    )
    return Estimate(math.tanh(middle), math.tanh(middle - reach), math.tanh(middle + reach))


def _likeness(within: Sequence[int], everything: Sequence[int]) -> float:
    """How alike two of a group are in camera score, times how alike in answer; 0 to 1."""
    if within[0] < FEWEST_PAIRS:
        return 1
    return math.prod(
        max(0, 1 - (differences / within[0]) / (overall / everything[0])) if overall else 0
        for differences, overall in zip(within[1:], everything[1:], strict=True)
    )


def _moments(pairs: Sequence[Pair]) -> tuple[int, int, int, int, int]:
    cameras, answers = zip(*pairs, strict=True)
    squares = (sum(value**2 for value in values) for values in (cameras, answers))
    return len(pairs), sum(cameras), sum(answers), next(squares), next(squares)


def _couples(groups: Iterable[Sequence[int]]) -> tuple[int, int, int]:
    """From groups' moments: the couples within groups, and their summed squared differences."""
    couples = camera_differences = answer_differences = 0
    for n, camera, answer, camera_squared, answer_squared in groups:
        couples += n * (n - 1) // 2
        camera_differences += n * camera_squared - camera**2
        answer_differences += n * answer_squared - answer**2
    return couples, camera_differences, answer_differences
