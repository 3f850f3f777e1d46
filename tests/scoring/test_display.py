from readroom.scoring.direction import Direction
from readroom.scoring.display import Display
from readroom.scoring.index import Coefficients
from tests.support.states import ATTENTIVE, AWAY, WRITING

score = Coefficients().score


def shown(sequence, times=None):
    display = Display(Coefficients())
    return [
        score(display.update(s, s is WRITING, at))
        for at, s in zip(times or range(999), sequence, strict=False)
    ]


def test_a_blink_changes_nothing():
    assert set(shown([ATTENTIVE] * 3 + [AWAY] + [ATTENTIVE] * 3)) == {score(ATTENTIVE)}


def test_a_glance_down_changes_nothing():
    assert set(shown([ATTENTIVE] * 3 + [WRITING] * 5 + [ATTENTIVE] * 3)) == {score(ATTENTIVE)}


def test_a_minute_of_writing_shows_but_stays_above_the_threshold():
    assert 50 < shown([ATTENTIVE] * 3 + [WRITING] * 60)[-1] < 70


def test_turning_away_shows_within_four_seconds():
    assert shown([ATTENTIVE] * 3 + [AWAY] * 4)[-1] < 25


def test_after_a_long_gap_the_old_value_is_forgotten():
    assert shown([ATTENTIVE, AWAY], times=[0, 100])[-1] == score(AWAY)


def test_direction_compares_with_half_a_minute_ago():
    direction = Direction()
    words = [direction.step(value) for value in [80] * 30 + [60] * 35 + [None, 75]]
    assert (words[0], words[29], words[30], words[64]) == (None, "steady", "falling", "steady")
    assert words[-2:] == [None, "rising"]
