import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.index import Coefficients, for_page, mean_states
from readroom.vision.reading import States
from tests.support.states import any_states

PAPER = Coefficients()


@pytest.mark.parametrize(
    ("states", "index", "score"),
    [
        ((0, 3, 0, 0), 4.617, 86.9),
        ((0, 2, 0, 0), 3.078, 66.9),
        ((3, 0, 0, 3), -2.049, 0),
        ((0, 3, 3, 0), 5.619, 100),
    ],
)
def test_the_papers_weights_give_the_known_figures(states, index, score):
    assert PAPER.index(States(*states)) == pytest.approx(index)
    assert PAPER.score(States(*states)) == pytest.approx(score, abs=0.05)


@given(
    any_states,
    st.builds(
        Coefficients, st.floats(-2, 2), st.floats(0.1, 2), st.floats(-2, 2), st.floats(-2, 2)
    ),
)
def test_the_range_follows_from_any_coefficients(states, coefficients):
    assert -1e-9 <= coefficients.score(states) <= 100 + 1e-9


@given(st.lists(any_states, min_size=1))
def test_the_score_of_the_mean_is_the_mean_of_the_scores(many):
    assert PAPER.score(mean_states(many)) == pytest.approx(sum(map(PAPER.score, many)) / len(many))


def test_pages_get_the_score_and_percentages():
    assert for_page(States(0, 2, 0, 0), PAPER) == [67, 0, 67, 0, 0]
