"""A class as the alerts must cope with it: noisy, writing, coming and going, with planted dips."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readroom.scoring.classroom import Choice, Joined, Left, Seen
from readroom.scoring.index import Coefficients
from readroom.vision.reading import States

LEVELS_POINTS = (60, 85)
WANDER_POINTS, WANDER_TIME_S = 10, 30
CONFUSION_LEVELS, CONFUSION_WANDER = (0, 0.5), 0.2
WRITING_S, NOT_WRITING_S, WRITING_COSTS_POINTS = 20, 180, 20  # mean lengths
AWAY_S, PRESENT_S = 180, 1620  # so each leaves, and returns, twice an hour


class Dip(NamedTuple):
    start: int
    end: int
    points: float


def wandering_class(
    size: int, seconds: int, dips: Sequence[Dip], random: np.random.Generator
) -> Iterator[list[Joined | Seen | Left]]:
    """Each second's entries. Scores are not clipped to a face's range, which would calm them."""
    shape = (seconds, size)
    writing = _spells(shape, WRITING_S, NOT_WRITING_S, random)
    away = _spells(shape, AWAY_S, PRESENT_S, random)
    scores = random.uniform(*LEVELS_POINTS, size) + WANDER_POINTS * wander(shape, random)
    scores -= WRITING_COSTS_POINTS * writing
    for dip in dips:
        scores[dip.start : dip.end] -= dip.points
    confusion = random.uniform(*CONFUSION_LEVELS, size) + CONFUSION_WANDER * wander(shape, random)
    confusion = confusion.clip(min=0)
    weights = Coefficients()
    index = weights.lowest + scores / 100 * (weights.highest - weights.lowest)
    engagement = (index - weights.confusion * confusion) / weights.engagement

    seats = [f"simulated-{number}" for number in range(size)]
    moves = np.diff(away, axis=0, prepend=True)
    for at in range(seconds):
        entries: list[Joined | Seen | Left] = [
            Left(at, seats[i]) if away[at, i] else Joined(at, seats[i], Choice.CLASS_TOTAL)
            for i in moves[at].nonzero()[0]
        ]
        columns = (column[at].tolist() for column in (away, engagement, confusion, writing))
        yield entries + [
            Seen(at, seat, States(0, engaged, confused, 0), looks_down)
            for seat, is_away, engaged, confused, looks_down in zip(seats, *columns, strict=True)
            if not is_away
        ]


def wander(
    shape: tuple[int, int], random: np.random.Generator, step_s: int = 1
) -> NDArray[np.float64]:
    """A column a learner and a row a step, with a standard deviation of 1."""
    kept = math.exp(-step_s / WANDER_TIME_S)
    values = random.normal(size=shape)
    for at in range(1, len(values)):
        values[at] = kept * values[at - 1] + math.sqrt(1 - kept**2) * values[at]
    return values


def _spells(
    shape: tuple[int, int], on_s: float, off_s: float, random: np.random.Generator
) -> NDArray[np.bool_]:
    chances = random.random(shape)
    is_on = chances < on_s / (on_s + off_s)
    for at in range(1, len(is_on)):
        is_on[at] = np.where(is_on[at - 1], chances[at] > 1 / on_s, chances[at] < 1 / off_s)
    return is_on
