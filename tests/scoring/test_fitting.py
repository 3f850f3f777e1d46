import io
import json

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from readroom.errors import ReadroomError
from readroom.scoring.fitting import fit_index
from readroom.scoring.ratings import read_ratings
from tests.support.ratings import HEADER, INTERCEPT, PLANTED, as_csv, rating_rows
from tests.support.server import run_readroom


def read(rows):
    return read_ratings(io.BytesIO(as_csv([HEADER, *rows]).encode()), "ratings.csv")


def test_the_command_recovers_planted_weights_from_a_spreadsheets_file(tmp_path):
    rows = [[*row[:-1], str(row[-1]).replace(".", ",")] for row in rating_rows()]
    table = [["Ratings, März"], [], [name.title() for name in HEADER], *rows, [""] * 7]
    (file := tmp_path / "ratings.csv").write_bytes(as_csv(table, ";").encode("cp1252"))
    found = json.loads(run_readroom("index", "fit", file, "--json").stdout)
    # Three standard errors, for this noise and this many ratings.
    assert {state: found[state] for state in PLANTED} == pytest.approx(PLANTED, abs=0.075)
    assert found["intercept"] == pytest.approx(INTERCEPT, abs=0.23)
    assert found["r2"] == pytest.approx(fit_index(read(rating_rows())).r2, abs=1e-6)
    assert found["clips"] == 120


def test_the_fit_and_its_cross_validation_are_scikit_learns():
    rated = read(rating_rows(clips=25, noise=1.5))
    fit, theirs = fit_index(rated), LinearRegression().fit(rated.states, rated.ratings)
    assert list(fit.estimates.values()) == pytest.approx([*theirs.coef_, theirs.intercept_])
    left_out = cross_val_predict(theirs, rated.states, rated.ratings, cv=LeaveOneOut())
    assert fit.r2 == pytest.approx(r2_score(rated.ratings, left_out))
    assert fit.r2_fitted == pytest.approx(theirs.score(rated.states, rated.ratings))


def test_the_intervals_hold_the_truth_nineteen_times_in_twenty():
    fits = [fit_index(read(rating_rows(15, 1, 0.3, seed))) for seed in range(200)]
    held = [
        fit.intervals[s][0] < w < fit.intervals[s][1] for fit in fits for s, w in PLANTED.items()
    ]
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_each_rater_counts_once_for_a_clip_and_blank_ratings_not_at_all():
    rated = read(
        [["a", who, 0, 1, 2, 3, n] for who, n in (("x", 2), ("X", 4), ("y", 9), ("z", ""))]
    )
    assert (rated.ratings, rated.unrated) == ([6], 1)


def test_a_copy_may_lack_the_hidden_states_but_other_states_are_pointed_out():
    rated = read([["a", "y", "", "", "", "", 4], ["a", "x", 0, 1, 2, 3, 2]])
    assert (rated.states, rated.ratings, rated.conflicting) == ([(0, 1, 2, 3)], [3], 0)
    assert read([["a", "y", "", "", "", "", 4], ["a", "x", 0, 1, 2, 3, ""]]).states == rated.states
    first, *others = rating_rows()
    fit = fit_index(read([first, [*first[:2], 3 - first[2], *first[3:]], *others]))
    assert "other states in other rows: 1" in fit.warnings[-1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda n, row: [f"clip {n % 9}", *row[1:]], "at least 10 rated clips, not 9"),
        (lambda n, row: [*row[:5], 0, row[6]], "frustration is the same for every clip"),
        (lambda n, row: [*row[:5], int(n == 7), row[6]], "frustration would rest on a single clip"),
        (lambda n, row: [*row[:2], 3 - row[3], *row[3:]], "boredom and engagement cannot be told"),
        (lambda n, row: [*row[:6], 5], "the rating is the same"),
        (lambda n, row: [*row[:6], 1 + n % 10], "no more than chance"),
        (lambda n, row: [*row[:6], 11], "row 2: rating should be a number from 1 to 10"),
        (lambda n, row: [*row[:6], ""], "no rating filled in"),
    ],
)
def test_ratings_that_cannot_determine_the_weights_are_refused(change, cause):
    with pytest.raises(ReadroomError, match=cause):
        fit_index(read([change(n, row) for n, row in enumerate(rating_rows(60, raters=1))]))


def test_a_reversed_scale_is_pointed_out():
    fit = fit_index(read([[*row[:6], 11 - row[6]] for row in rating_rows()]))
    assert "10 means the most attentive" in fit.warnings[-1]
