"""The paper's regression: the index's weights, from people's ratings of clips."""

from dataclasses import dataclass

import numpy as np

from readroom.errors import ReadroomError
from readroom.scoring.index import Coefficients
from readroom.scoring.ratings import Ratings
from readroom.vision.reading import States

TERMS = (*States._fields, "intercept")
FEWEST_CLIPS = 2 * len(TERMS)
LEAST_OWN_VARIATION = 0.01  # of a state's variance, that the other three must leave unexplained
SIGNIFICANCE = 0.05
TINY = 1e-9


@dataclass(frozen=True)
class Fit:
    estimates: dict[str, float]  # of each of `TERMS`
    intervals: dict[str, tuple[float, float]]  # 95%
    r2: float  # cross-validated: each clip is predicted from all the others
    r2_fitted: float
    clips: int
    unrated: int
    conflicting: int

    @property
    def weights(self) -> Coefficients:
        """The score stretches the index over 0 to 100, so it has no use for the intercept."""
        return Coefficients(*(round(self.estimates[state], 3) for state in States._fields))

    @property
    def warnings(self) -> list[str]:
        vague = [s for s in States._fields if self.intervals[s][0] <= 0 <= self.intervals[s][1]]
        found = [f"The ratings do not settle the sign of: {', '.join(vague)}."] * bool(vague)
        if self.intervals["engagement"][1] < 0:
            found.append("Engagement lowers the rating. Check that 10 means the most attentive.")
        if self.conflicting:
            found.append(
                f"Clips with other states in other rows: {self.conflicting}. They are averaged; "
                "check that no sorting has parted the states from their clips."
            )
        return found


def fit_index(rated: Ratings) -> Fit:
    from scipy import stats  # a third of a second that no other part of the server needs

    states, ratings = np.array(rated.states), np.array(rated.ratings)
    _require_variation(states, ratings)
    design = np.column_stack([states, np.ones(len(states))])
    covariance = np.linalg.inv(design.T @ design)
    estimates = covariance @ design.T @ ratings
    residuals = ratings - design @ estimates
    leverages = (design @ covariance * design).sum(axis=1)
    if leverages.max() > 1 - TINY:
        state = TERMS[np.abs(covariance @ design[leverages.argmax()])[:-1].argmax()]
        raise _undetermined(f"the weight of {state} would rest on a single clip")

    freedom, total = len(ratings) - len(TERMS), ratings.var() * len(ratings)
    noise = residuals @ residuals / freedom
    explained = (total - noise * freedom) / len(States._fields)
    if explained < noise * stats.f.isf(SIGNIFICANCE, len(States._fields), freedom):
        raise _undetermined("the ratings follow the four states no more than chance would")
    margins = stats.t.isf(SIGNIFICANCE / 2, freedom) * np.sqrt(noise * covariance.diagonal())
    ends = zip((estimates - margins).tolist(), (estimates + margins).tolist(), strict=True)
    return Fit(
        estimates=dict(zip(TERMS, estimates.tolist(), strict=True)),
        intervals=dict(zip(TERMS, ends, strict=True)),
        r2=float(1 - ((residuals / (1 - leverages)) ** 2).sum() / total),
        r2_fitted=float(1 - noise * freedom / total),
        clips=len(ratings),
        unrated=rated.unrated,
        conflicting=rated.conflicting,
    )


def _require_variation(states: np.ndarray, ratings: np.ndarray) -> None:
    if len(ratings) < FEWEST_CLIPS:
        raise _undetermined(f"it takes at least {FEWEST_CLIPS} rated clips, not {len(ratings)}")
    for name, column in zip((*States._fields, "the rating"), (*states.T, ratings), strict=True):
        if np.ptp(column) < TINY:
            raise _undetermined(f"{name} is the same for every clip")
    centred, tied = states - states.mean(axis=0), []
    for i, name in enumerate(States._fields):
        own, others = centred[:, i], np.delete(centred, i, axis=1)
        if (own - others @ np.linalg.lstsq(others, own)[0]).var() < LEAST_OWN_VARIATION * own.var():
            tied.append(name)
    if tied:
        raise _undetermined(f"{' and '.join(tied)} cannot be told apart from the other states")


def _undetermined(why: str) -> ReadroomError:
    return ReadroomError(f"These ratings cannot determine the weights: {why}.")
