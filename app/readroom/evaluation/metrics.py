"""How well one state's predicted levels match its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readroom.vision.reading import TOP_LEVEL

LEVELS = TOP_LEVEL + 1
RARE_SHARE = 0.1  # of the training clips
RESAMPLES = 2000
CALIBRATION_BINS = 10

Interval = tuple[float, float] | None  # 95%; None with a single person
Whole = NDArray[np.int64]


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    clips: int


@dataclass(frozen=True)
class Scores:
    accuracy: float  # top-1
    interval: Interval
    # These three are means over the levels that are labelled or predicted at least once.
    precision: float
    recall: float
    macro_f1: float
    rare_recall: float | None  # None where no clip has a rare level
    binary_accuracy: float  # the mean over the levels of "this level or not"
    calibration_error: float
    calibration: list[Bin]
    confusion: list[list[int]]  # a row for each label, and a column for each prediction


@dataclass(frozen=True)
class StateResult:
    model: Scores
    baseline: Scores  # always the level that most training clips have
    lead_interval: Interval  # of the model's accuracy over the baseline's
    rare_levels: list[int]


def judge(
    probabilities: np.ndarray, labels: Whole, people: Sequence[str], training_labels: Whole
) -> StateResult:
    shares = np.bincount(training_labels, minlength=LEVELS) / len(training_labels)
    rare = np.flatnonzero(shares < RARE_SHARE).tolist()
    lead = (probabilities.argmax(axis=1) == labels).astype(int) - (shares.argmax() == labels)
    return StateResult(
        model=score(probabilities, labels, people, rare),
        baseline=score(np.tile(shares, (len(labels), 1)), labels, people, rare),
        lead_interval=interval_over_people(lead, people),
        rare_levels=rare,
    )


def score(
    probabilities: np.ndarray, labels: Whole, people: Sequence[str], rare: Sequence[int]
) -> Scores:
    predicted = probabilities.argmax(axis=1)
    is_right = predicted == labels
    confusion = np.bincount(labels * LEVELS + predicted, minlength=LEVELS**2).reshape(LEVELS, -1)
    hits, labelled, said = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    occurs, is_rare = labelled + said > 0, np.isin(labels, rare)
    bins = _calibration(probabilities.max(axis=1), is_right)
    return Scores(
        accuracy=float(is_right.mean()),
        interval=interval_over_people(is_right, people),
        precision=float((hits / said.clip(min=1))[occurs].mean()),
        recall=float((hits / labelled.clip(min=1))[occurs].mean()),
        macro_f1=float((2 * hits[occurs] / (labelled + said)[occurs]).mean()),
        rare_recall=float(is_right[is_rare].mean()) if is_rare.any() else None,
        binary_accuracy=float(1 - (labelled + said - 2 * hits).mean() / len(labels)),
        calibration_error=sum(abs(b.accuracy - b.confidence) * b.clips for b in bins) / len(labels),
        calibration=bins,
        confusion=confusion.tolist(),
    )


def interval_over_people(values: np.ndarray, people: Sequence[str]) -> Interval:
    """Of the mean over clips. Whole people are resampled, since one person's clips are alike."""
    _, person = np.unique(people, return_inverse=True)
    sums, counts = np.bincount(person, values), np.bincount(person)
    if len(counts) < 2:
        return None
    random = np.random.default_rng(0)
    draws = (random.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    low, high = np.quantile([sums[d].sum() / counts[d].sum() for d in draws], [0.025, 0.975])
    return float(low), float(high)


def _calibration(confidence: np.ndarray, is_right: np.ndarray) -> list[Bin]:
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return [
        Bin(float(confidence[own].mean()), float(is_right[own].mean()), int(own.sum()))
        for own in (bins == number for number in np.unique(bins))
    ]
