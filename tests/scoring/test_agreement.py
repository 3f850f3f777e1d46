from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest

from readroom.scoring.agreement import Sums, Tally, agreement
from tests.support.agreement import Shares, simulated_sums

COURSES = 400
SHARES = {
    "independent": Shares(0, 0, 0),
    "usual": Shares(),
    "set in their ways": Shares(0.8, 0.05, 0),
    "the class moves as one": Shares(0.2, 0.25, 0.05),
}


def verdicts(correlation, shape, shares, courses=COURSES):
    random = np.random.default_rng(0)
    made = (simulated_sums(correlation, shape, shares, random) for _ in range(courses))
    return Counter(agreement(sums).verdict for sums in made)


@pytest.mark.parametrize("shape", [(1, 5, 40), (5, 1, 40)], ids=["one lecture", "five"])
@pytest.mark.parametrize("kind", SHARES)
def test_it_finds_a_planted_correlation_and_claims_none_that_is_not_there(kind, shape):
    claimed, found = (verdicts(r, shape, SHARES[kind])["agrees"] / COURSES for r in (0, 0.5))
    print(f"{found:.1%} found, {claimed:.1%} claimed of none")
    assert claimed <= 0.05
    if kind != "the class moves as one":  # then five check-ins are little more than five answers
        assert found >= 0.9


def test_a_term_without_agreement_is_told_so():
    assert verdicts(0, (12, 3, 40), Shares(), 40)["does_not"] >= 32


def test_the_sums_give_pearsons_correlation_of_the_banded_scores():
    random, tally = np.random.default_rng(1), Tally(Sums())
    bands = random.integers(1, 10, (4, 12))
    answers = (bands // 3 + random.integers(0, 3, bands.shape)).clip(1, 5)
    for given, seen in zip(answers.tolist(), (10.0 * bands + 3).tolist(), strict=True):
        sums = tally.add(dict(enumerate(given)), dict(enumerate(seen)))
    expected = np.corrcoef(bands.ravel(), answers.ravel())[0, 1]
    assert agreement([sums]).estimate.correlation == pytest.approx(expected)
    assert all(isinstance(value, int) for value in astuple(sums))


def test_a_handful_of_answers_is_not_stored_and_a_few_more_are_too_little():
    tally, scores = Tally(Sums()), dict.fromkeys("abcde", 80)
    assert tally.add(dict.fromkeys("abcdz", 3), scores) is None
    assert agreement([tally.add(dict.fromkeys("abcde", 3), scores)]).verdict == "too_little"


def test_a_camera_that_never_moves_does_not_agree():
    tally = Tally(Sums())
    for turn in range(5):
        answers = {seat: 1 + (seat + turn) % 5 for seat in range(40)}
        sums = tally.add(answers, dict.fromkeys(answers, 86))
    assert agreement([sums]).verdict == "does_not"
