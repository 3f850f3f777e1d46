"""Simulated courses of check-ins, with a known correlation between the camera and the answers."""

from typing import NamedTuple

import numpy as np

from readroom.scoring.agreement import Sums, Tally
from readroom.scoring.check_ins import ANSWERS


class Shares(NamedTuple):
    """Of the variance in both score and answer. The rest is each answer's own."""

    learner: float = 0.4
    check_in: float = 0.1
    lecture: float = 0


def simulated_sums(
    correlation: float, shape: tuple[int, int, int], shares: Shares, random: np.random.Generator
) -> list[Sums]:
    """`shape` is lectures, check-ins in each, and learners, who are the same in every lecture.

    The correlation is planted before the answers are rounded, which weakens it a little.
    """
    lectures, check_ins, learners = shape
    sizes = [(1, 1, learners), (lectures, check_ins, 1), (lectures, 1, 1), shape]
    both = np.zeros((*shape, 2))
    for share, size in zip((*shares, 1 - sum(shares)), sizes, strict=True):
        covariance = share * np.array([[1, correlation], [correlation, 1]])
        both += random.multivariate_normal([0, 0], covariance, size)
    scores = (65 + 14 * both[..., 0]).clip(0, 100)
    answers = (3.4 + both[..., 1]).round().clip(ANSWERS[0], ANSWERS[-1]).astype(int)

    seats, stored = [str(seat) for seat in range(learners)], []
    for lecture in zip(answers.tolist(), scores.tolist(), strict=True):
        tally = Tally(Sums())
        for check_in in zip(*lecture, strict=True):
            sums = tally.add(*(dict(zip(seats, values, strict=True)) for values in check_in))
        stored.append(sums or Sums())
    return stored
