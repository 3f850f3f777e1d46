import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.index import Coefficients
from readroom.training.losses import focal_loss
from readroom.training.rubric import rubric
from readroom.vision.reading import Cues, Resting, States

AWAKE = dict.fromkeys(Cues._fields, 0.0) | {"eye_opening": 0.3}


def states(rest=(), **now):
    def tensors(values):
        return {name: torch.tensor([float(value)]) for name, value in values.items()}

    resting = Resting(eye_opening=0.3)._asdict() | dict(rest)
    return States(*rubric(tensors(AWAKE | now), tensors(resting))[0].tolist())


def score(**given):
    return Coefficients().score(states(**given))


@pytest.mark.parametrize(
    ("cues", "lowest", "highest"),
    [
        pytest.param({}, 85, 88, id="facing"),
        pytest.param({"mouth_open": 0.35}, 85, 88, id="speaking"),
        pytest.param({"smile": 1, "eye_opening": 0.12, "mouth_open": 0.6}, 85, 88, id="laughing"),
        pytest.param(
            {"eye_opening": 0.14, "rest": {"eye_opening": 0.15}}, 85, 88, id="narrow eyes"
        ),
        pytest.param({"pitch": -40, "eyes_closed": 1, "eye_opening": 0.1}, 55, 75, id="writing"),
        pytest.param({"eye_opening": 0.12}, 45, 70, id="drooping"),
        pytest.param({"mouth_open": 0.9}, 30, 60, id="yawning"),
        pytest.param({"yaw": -45}, 0, 20, id="turned"),
        pytest.param({"eyes_closed": 1}, 0, 20, id="asleep"),
    ],
)
def test_each_sign_scores_as_the_card_says(cues, lowest, highest):
    assert lowest <= score(**cues) <= highest


def test_a_frown_counts_only_beyond_the_learners_own_resting_face():
    assert states(frown=2.8).frustration == pytest.approx(3)
    assert states(frown=2, rest={"frown": 2}).frustration < 0.1


@given(st.floats(-60, 60), st.floats(-40, 40), st.floats(-50, 50), st.floats(-50, 50))
def test_where_the_camera_stands_changes_nothing(yaw, pitch, turn, nod):
    moved = states(yaw=yaw + turn, pitch=pitch + nod, rest={"yaw": yaw, "pitch": pitch})
    assert moved == pytest.approx(states(yaw=turn, pitch=nod), abs=1e-3)


def test_focal_loss_is_least_at_the_level_and_fades_on_easy_examples():
    def loss(*probabilities):
        return float(focal_loss(torch.tensor(probabilities).log(), torch.tensor(2.5)))

    assert loss(1e-9, 1e-9, 0.5, 0.5) == pytest.approx(0, abs=1e-6)
    assert 0 < 10 * loss(0.02, 0.02, 0.48, 0.48) < loss(0.25, 0.25, 0.25, 0.25)
