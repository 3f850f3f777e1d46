from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.bench.alerts import Trial, play
from readroom.scoring.alerts import COOLDOWN_S, Sensitivity
from readroom.scoring.fold import Dismissed, Marked, Past
from readroom.scoring.markers import Mark, Marker
from tests.support.classes import Scripted


def settled(size=20, **rules):
    return Scripted(**rules).play(120, [80] * size)


def test_a_deep_dip_raises_one_alert_and_then_recovers():
    (alert,) = settled().play(40, [30] * 19 + [80]).play(40, [80] * 20).alerts
    assert (alert.kind, alert.since, alert.affected, alert.read) == ("threshold", 120, 19, 20)
    assert 120 < alert.raised_at < 135
    assert 160 < alert.recovered_at < 175


def test_a_fall_that_stays_above_the_threshold_is_a_drop():
    (alert,) = settled().play(60, [62] * 20).play(30, [80] * 20).alerts
    assert (alert.kind, alert.since, round(alert.score)) == ("drop", 120, 62)
    assert alert.usual == pytest.approx(80, abs=2)
    assert alert.recovered_at > 180


def test_a_slow_slide_is_a_drop_too():
    lecture = Scripted().play(600, [82] * 20)
    for score in range(82, 57, -1):
        lecture.play(15, [score] * 20)
    assert [alert.kind for alert in lecture.alerts] == ["drop"]


def test_sensitivity_sets_how_small_a_drop_counts():
    raised = [len(settled(100, sensitivity=s).play(60, [71] * 100).alerts) for s in Sensitivity]
    assert raised == [0, 0, 1]


def test_a_drop_that_lasts_becomes_the_level_and_does_not_hide_the_next():
    first, second = settled(threshold=20).play(800, [65] * 20).play(30, [45] * 20).alerts
    assert (first.recovered_at, second.kind, round(second.usual, -1)) == (None, "drop", 60)


@pytest.mark.parametrize("size", [1, 8, 200])
def test_everyone_glancing_aside_is_no_alert(size):
    assert settled(size).play(6, [10] * size).play(30, [80] * size).alerts == []


def test_everyone_writing_for_a_minute_is_no_alert_but_looking_down_for_good_is():
    lecture = settled(threshold=70).play(60, [60] * 20, looks_down=True)
    assert lecture.alerts == []
    assert lecture.play(60, [60] * 20, looks_down=True).alerts


def test_one_learner_of_a_few_looking_away_is_not_the_class():
    assert settled(5).play(90, [10] + [80] * 4).alerts == []


def test_leaving_and_joining_are_no_change():
    keen, dull = dict.fromkeys(range(10), 87), dict.fromkeys(range(10, 20), 55)
    lecture = Scripted().play(120, keen)
    for present in (keen | dull, dull, keen | dull, keen):
        second = lecture.play(100, present).second
        assert second.figures.score - second.turnover == pytest.approx(87)
    assert lecture.alerts == []


def test_those_who_leave_do_not_at_once_take_the_class_under_the_threshold():
    lecture = Scripted().play(120, [45] * 10 + [87] * 10)
    assert lecture.play(60, [45] * 10).alerts == []
    assert [alert.kind for alert in lecture.play(180, [45] * 10).alerts] == ["threshold"]


def test_arrivals_are_no_recovery():
    (alert,) = settled(10).play(30, [60] * 10).play(60, [60] * 10 + [87] * 30).alerts
    assert alert.ended_at is None


def test_hovering_on_the_threshold_alerts_once():
    lecture = Scripted()
    for _ in range(10):
        lecture.play(20, [45] * 25).play(20, [53] * 25)
    assert len(lecture.alerts) == 1


def test_low_coverage_and_unknown_raise_nothing_and_are_no_recovery():
    assert settled().play(90, [10] * 3 + [None] * 17).alerts == []
    (alert,) = settled().play(30, [20] * 20).play(90, [None] * 20).alerts
    assert alert.ended_at is None


def test_frowns_on_a_quarter_of_the_class_are_a_confusion_alert():
    assert settled().play(30, [80] * 20, [2] * 4 + [0] * 16).alerts == []
    (alert,) = settled().play(30, [80] * 20, [2] * 6 + [0] * 14).play(30, [80] * 20).alerts
    assert (alert.kind, alert.source, alert.affected) == ("confusion", "camera", 6)
    assert alert.recovered_at


@pytest.mark.parametrize("kind", [Mark.BREAK, Mark.EXERCISE, Mark.DISCUSSION])
def test_a_break_exercise_or_discussion_suspends_camera_alerts(kind):
    markers = [Marker(150, kind)]
    lecture = settled().play(30, [20] * 20).then(Marked, markers).play(300, [20] * 20)
    assert [(a.recovered_at, a.lapsed_at) for a in lecture.alerts] == [(None, 150)]
    assert (lecture.second.figures is None) == (kind == Mark.BREAK)
    lecture.then(Marked, [*markers, Marker(450, Mark.EXPLAINING)]).play(20, [20] * 20)
    assert len(lecture.alerts) == 1  # they are still turning back
    assert len(lecture.play(40, [20] * 20).alerts) == 2


def test_a_dismissed_alert_is_not_raised_again_while_it_lasts():
    lecture = settled().play(30, [20] * 20)
    (alert,) = lecture.then(Dismissed, lecture.alerts[0].cause).play(300, [20] * 20).alerts
    assert (alert.dismissed_at, alert.ended_at) == (150, None)


@pytest.mark.parametrize("low", [20, 62])
def test_a_new_owner_takes_an_open_alert_neither_for_new_nor_for_recovered(low):
    next_owner = Scripted(Past(alerts=settled().play(30, [low] * 20).alerts))
    next_owner.at = 155
    assert [alert.ended_at for alert in next_owner.play(90, [low] * 20).alerts] == [None]
    (alert,) = next_owner.play(30, [80] * 20).alerts
    assert alert.recovered_at


def test_a_noisy_class_of_eight_has_its_dips_caught_and_its_quiet_hours_left_alone():
    def total(count, has_dips):
        trials = (Trial(8, has_dips, number, 0, Sensitivity.NORMAL) for number in range(5))
        return sum(play(trial)[count] for trial in trials)

    assert total("caught_within_20s", has_dips=True) >= 0.95 * 40
    assert total("false_alerts", has_dips=False) == 0


stretch = st.tuples(st.integers(1, 60), st.lists(st.none() | st.floats(1, 100), max_size=5))


@given(st.lists(stretch, min_size=5, max_size=20))
def test_alerts_of_one_cause_never_overlap_and_keep_their_cooldown(stretches):
    lecture, by_cause = Scripted(), defaultdict(list)
    for seconds, scores in stretches:
        lecture.play(seconds, scores)
    for alert in lecture.alerts:
        assert alert.since <= alert.raised_at < (alert.ended_at or lecture.at)
        assert 0 < alert.affected <= alert.read <= alert.present
        by_cause[alert.cause].append(alert)
    for alerts in by_cause.values():
        assert all(b.raised_at - a.ended_at >= COOLDOWN_S for a, b in pairwise(alerts))


def test_a_dismissed_alert_comes_back_when_it_gets_much_worse():
    lecture = settled().play(30, [42] * 20)
    lecture.then(Dismissed, lecture.alerts[0].cause).play(30, [12] * 20)
    assert [(round(a.score), a.dismissed_at) for a in lecture.alerts] == [(12, None)]


def test_a_minute_just_above_the_threshold_is_a_recovery():
    assert settled().play(30, [42] * 20).play(70, [53] * 20).alerts[0].recovered_at


def test_a_slide_over_half_an_hour_does_not_take_the_level_along():
    lecture = settled()
    for score in range(80, 54, -1):
        lecture.play(70, [score] * 20)
    assert lecture.alerts


@pytest.mark.parametrize("after", [Mark.TOPIC, Mark.BREAK])
def test_a_topic_or_a_break_ends_an_exercise(after):
    markers = [Marker(0, Mark.EXERCISE), Marker(10, after), Marker(20, Mark.RESUME)]
    assert Scripted().then(Marked, markers).play(150, [80] * 20).play(30, [12] * 20).alerts
