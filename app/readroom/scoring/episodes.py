"""Where a series leaves its level for a while: change points, then a test of each run."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from ruptures import KernelCPD

from readroom.scoring.buckets import BUCKET_S

Series = NDArray[np.float64]

SHORTEST = 4  # buckets
# The buckets before an episode that give its level: the higher of two medians, so that the end of
# a trough is no rise. With too few before it, the whole series gives the level.
LEVEL_FROM, LONG_LEVEL_FROM, LEAST_LEVEL_FROM = 72, 180, 8
WANDER_TIME = 6  # buckets; attention stays alike for about half a minute
NOISE_LAGS = (9, 12, 15)  # long enough for that likeness to have gone
PENALTY_VARIANCES = 20  # for each change point; generous, as the runs are tested afterwards
STANDARD_ERRORS = 4.4
LONGEST_GAP_S = 30


class Episode(NamedTuple):
    """Places in the series. `level` is what it rose from."""

    first: int
    end: int
    level: float
    height: float


def rises(
    starts: Series, values: Series, weights: Series, least: float, at_rest: float | None = None
) -> Iterator[Episode]:
    """Runs that lie `least` or more above the minutes before them, and beyond the series' noise.

    `weights` is how many learners each value rests on. `at_rest` is the level that the series
    starts from, if that is known.
    """
    if len(values) < LEAST_LEVEL_FROM + SHORTEST or np.ptp(values) < least:
        return
    yield from _rises(starts, values, weights, least, _noise(values), at_rest)


def _rises(
    starts: Series,
    values: Series,
    weights: Series,
    least: float,
    noise: float,
    at_rest: float | None,
) -> Iterator[Episode]:
    gaps = set((np.flatnonzero(np.diff(starts) > LONGEST_GAP_S + BUCKET_S) + 1).tolist())
    segmenter = KernelCPD("linear", min_size=SHORTEST).fit(values - values.mean())
    ends = segmenter.predict(pen=max(PENALTY_VARIANCES * noise**2, least**2))
    segments = list(pairwise(sorted({0, *map(int, ends), *gaps})))
    means = [values[first:end].mean() for first, end in segments]
    is_ordinary, typical_weight = np.ones(len(values), bool), np.median(weights)

    place = 0
    while place < len(segments):
        first = segments[place][0]
        before = values[:first][is_ordinary[:first]][-LONG_LEVEL_FROM:]
        if len(before) >= LEAST_LEVEL_FROM:
            level = float(max(np.median(before), np.median(before[-LEVEL_FROM:])))
        else:
            before, level = values, float(np.median(values) if at_rest is None else at_rest)
        last = place
        height = means[place] - level
        while last + 1 < len(segments) and segments[last][1] not in gaps:
            if means[last + 1] - level < max(height, least) / 2:
                break
            last += 1
        end = segments[last][1]
        whole = values[first:end].mean() - level
        own = segments[place][1] - first

        variance = max(typical_weight / weights[first:end].mean(), 1) * _share_of_variance(own)
        error = noise * math.sqrt(variance + _share_of_variance(len(before)))
        needed = max(least, STANDARD_ERRORS * error)
        # A ripple before the real rise must not be taken for its start.
        is_start = height >= needed or (whole >= needed and height >= 0.6 * whole)
        if is_start and end - first >= SHORTEST and whole >= least:
            is_ordinary[first:end] = False
            yield Episode(first, end, level, float(whole))
            if LEVEL_FROM <= end - first < len(values):  # so long that it has episodes of its own
                part = slice(first, end)
                for inner in _rises(starts[part], values[part], weights[part], least, noise, None):
                    if inner.first:
                        yield inner._replace(first=first + inner.first, end=first + inner.end)
            place = last
        place += 1


def _noise(values: Series) -> float:
    """From differences about a minute apart, most of which straddle no real change."""
    lags = [lag for lag in NOISE_LAGS if lag < len(values)]
    differences = np.concatenate([values[lag:] - values[:-lag] for lag in lags])
    deviation = float(np.median(np.abs(differences))) / 0.6745 / math.sqrt(2)
    # A short lecture shows little of its noise, so allow for more.
    return deviation * (1 + 3 * WANDER_TIME / len(values))


def _share_of_variance(length: int) -> float:
    """What is left of the noise's variance in a mean of that many buckets."""
    spans = length / WANDER_TIME
    return 2 * (spans - 1 + math.exp(-spans)) / spans**2
