import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.vision.reading import Cues, Resting
from readroom.vision.resting import MOST_DRIFT_DEGREES, RestingPose


def cues(**given):
    return Cues(*[0.0] * len(Cues._fields))._replace(**given)


def after(yaws):
    pose = RestingPose(Resting())
    for at, yaw in enumerate(yaws):
        pose.observe(cues(yaw=yaw), at)
    return pose


def test_the_check_takes_three_seconds_and_shrugs_off_a_blink():
    pose = RestingPose()
    for step in range(7):
        assert pose.checked is None
        pose.observe(cues(yaw=30, eyes_closed=float(step == 2)), step / 2)
    assert (pose.checked.yaw, pose.checked.eyes_closed) == (30, 0)


def test_time_without_a_face_does_not_pass_the_check():
    pose = RestingPose()
    pose.observe(cues(), 0)
    pose.observe(cues(), 60)
    assert pose.checked is None


def test_the_resting_pose_follows_posture():
    assert after([8] * 900).now.yaw == pytest.approx(8, abs=0.5)


def test_ten_minutes_of_looking_away_is_not_the_new_normal():
    assert after([45] * 600).now.yaw == 0


@given(st.floats(-0.1, 0.1))
def test_nor_is_a_turn_too_slow_to_notice(degrees_a_second):
    assert abs(after([degrees_a_second * at for at in range(1800)]).now.yaw) <= MOST_DRIFT_DEGREES


def test_a_retake_is_offered_after_two_minutes_turned_one_way():
    assert not after([40] * 110).suggests_retake
    assert after([40] * 60 + [0] * 2 + [40] * 70).suggests_retake
    assert not after(([40] * 50 + [-40] * 50) * 3).suggests_retake
    assert not after([40] * 300 + [0] * 5).suggests_retake
