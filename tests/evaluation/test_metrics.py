import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sklearn

from readroom.evaluation.metrics import interval_over_people, judge, score


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 60))
def test_the_metrics_are_scikit_learns(seed, clips):
    random = np.random.default_rng(seed)
    probabilities, labels = random.dirichlet([1] * 4, clips), random.integers(0, 4, clips)
    said = probabilities.argmax(axis=1)
    ours = score(probabilities, labels, ["one"] * clips, rare=[labels[0]])
    macro = sklearn.precision_recall_fscore_support(labels, said, average="macro", zero_division=0)
    assert (ours.precision, ours.recall, ours.macro_f1) == pytest.approx(macro[:3])
    assert ours.accuracy == pytest.approx(sklearn.accuracy_score(labels, said))
    assert ours.confusion == sklearn.confusion_matrix(labels, said, labels=range(4)).tolist()
    rare = sklearn.recall_score(labels, said, labels=[labels[0]], average="micro")
    assert ours.rare_recall == pytest.approx(rare)
    by_level = [sklearn.accuracy_score(labels == level, said == level) for level in range(4)]
    assert ours.binary_accuracy == pytest.approx(np.mean(by_level))
    assert ours.interval is None


def test_the_baseline_gives_the_figures_that_follow_from_daisees_published_counts():
    training, test = (
        np.repeat(range(4), n) for n in ([2433, 1696, 1073, 156], [823, 584, 338, 39])
    )
    result = judge(np.eye(4)[test], test, [str(n % 20) for n in range(len(test))], training)
    assert result.baseline.accuracy == pytest.approx(0.461, abs=5e-4)
    assert result.baseline.binary_accuracy == pytest.approx(0.7307, abs=5e-5)
    assert (result.rare_levels, result.baseline.rare_recall, result.model.rare_recall) == (
        [3],
        0,
        1,
    )
    assert result.lead_interval[0] < 1 - 0.461 < result.lead_interval[1]


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.array([[0.95, 0.05, 0, 0]] * 4 + [[0.45, 0.55, 0, 0]] * 6)
    found = score(probabilities, np.array([0, 0, 0, 1, 1, 1, 1, 0, 0, 0]), ["one"] * 10, [])
    assert found.calibration_error == pytest.approx(0.4 * 0.2 + 0.6 * 0.05)
    assert found.rare_recall is None


def test_the_interval_counts_people_and_not_clips():
    is_right = np.repeat([1, 0] * 8, 100)
    assert interval_over_people(is_right, np.arange(1600) // 100) == pytest.approx(
        (0.25, 0.75), abs=0.07
    )
    assert interval_over_people(is_right, np.arange(1600)) == pytest.approx(
        (0.4755, 0.5245), abs=0.004
    )
