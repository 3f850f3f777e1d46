"""Signals, check-ins and their alerts, in a class where no face is read."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.check_ins import Answered, Asked
from readroom.scoring.fold import Marked
from readroom.scoring.markers import Mark, Marker, stretch_at, stretches
from readroom.scoring.signals import Signal, Signalled
from tests.support.classes import Scripted

CLASS = [None] * 20


def check_in(lecture, answers):
    at = lecture.at
    lecture.then(Asked)
    for seat, answer in enumerate(answers):
        lecture.then(Answered, str(seat), at, answer)
    return lecture.play(130, CLASS)


def test_a_signal_counts_from_one_replaces_its_opposite_and_fades():
    lecture = Scripted().play(1, CLASS)
    for signal in (Signal.LOST, Signal.LOST, Signal.SLOWER, Signal.FASTER):
        lecture.then(Signalled, "0", signal)
    assert lecture.play(119, CLASS).second.signals == (1, 0, 1, 0)
    assert lecture.play(2, CLASS).second.signals == (0, 0, 0, 0)
    assert lecture.alerts == []


def test_a_signal_outlasts_a_reconnect_but_counts_only_while_present():
    lecture = Scripted().play(1, [None]).then(Signalled, "0", Signal.LOST)
    assert lecture.play(2, []).second.signals.lost == 0
    assert lecture.play(2, [None]).second.signals.lost == 1


def test_several_who_are_lost_raise_an_alert_even_in_an_exercise():
    lecture = Scripted().then(Marked, [Marker(0, Mark.EXERCISE)]).play(10, CLASS)
    for seat in "012":
        assert lecture.alerts == []
        lecture.then(Signalled, seat, Signal.LOST).play(5, CLASS)
    for seat in "01":
        lecture.then(Signalled, seat, Signal.GOT_IT)
    (alert,) = lecture.play(1, CLASS).alerts
    assert (alert.source, alert.since, alert.read, alert.recovered_at) == ("learners", 10, 3, 25)


def test_got_it_from_others_is_no_recovery_of_those_who_were_lost():
    lecture = Scripted().play(1, [None] * 4)
    lecture.then(Signalled, "0", Signal.LOST).then(Signalled, "1", Signal.LOST).play(20, [None] * 4)
    (alert,) = lecture.then(Signalled, "2", Signal.GOT_IT).play(110, [None] * 4).alerts
    assert (alert.recovered_at, alert.lapsed_at) == (None, 121)


def test_a_reload_does_not_end_the_alert_of_those_who_are_lost():
    lecture = Scripted().play(1, [None] * 3)
    for seat in "12":
        lecture.then(Signalled, seat, Signal.LOST)
    (alert,) = lecture.play(2, [None] * 3).play(2, [None]).play(2, [None] * 3).alerts
    assert alert.ended_at is None


def test_a_break_counts_no_signal_and_takes_no_check_in():
    lecture = Scripted().then(Marked, [Marker(0, Mark.BREAK)]).play(1, CLASS).then(Asked)
    for seat in range(20):
        lecture.then(Signalled, str(seat), Signal.LOST)
    assert lecture.play(5, CLASS).second.signals.lost == 0
    assert (lecture.alerts, lecture.fold.asking) == ([], None)


def test_answers_show_from_three_and_each_learner_has_one():
    lecture = Scripted().play(1, CLASS).then(Asked)
    for seat, answer in (("0", 1), ("1", 5), ("1", 4), ("2", 0)):
        lecture.then(Answered, seat, 1 if answer else 99, answer)
    assert (lecture.fold.asking.pooled().answers, lecture.fold.asking.pooled().mean) == (2, None)
    assert lecture.then(Answered, "2", 1, 3).fold.asking.pooled().counts == [1, 0, 1, 0, 1]


def test_check_ins_raise_and_recover_their_own_alerts():
    lecture = Scripted().play(1, CLASS)
    for answers in ([4, 5] * 10, [3, 4] * 10, [2, 3] * 10, [4, 5] * 10):
        check_in(lecture, answers)
    drop, low = lecture.alerts
    assert (drop.kind, drop.usual, drop.score) == ("drop", 4.5, 3.5)
    assert (low.kind, low.score, low.affected) == ("threshold", 2.5, 10)
    assert drop.recovered_at == low.recovered_at == 391


def test_a_few_answers_do_not_speak_for_the_class():
    assert check_in(Scripted().play(1, CLASS), [1] * 4).alerts == []


def test_what_learners_say_never_moves_the_camera_score():
    lecture = Scripted().play(40, [80] * 5).then(Asked)
    for seat in "01234":
        lecture.then(Answered, seat, 40, 1).then(Signalled, seat, Signal.LOST)
    assert round(lecture.play(5, [80] * 5).second.figures.score) == 80


def test_random_check_ins_come_unevenly_and_only_when_asked_for():
    assert Scripted().play(3000, [None]).fold.check_ins == []
    times = [one.at for one in Scripted(check_in_minutes=5).play(3000, [None]).fold.check_ins]
    gaps = {b - a for a, b in pairwise(times)}
    assert len(gaps) > 4
    assert all(150 <= gap <= 511 for gap in gaps)


@given(st.lists(st.builds(Marker, st.integers(0, 50), st.sampled_from(Mark), st.just("Bias"))))
def test_stretches_tile_the_lecture_and_a_break_lasts_until_any_marker(markers):
    parts = stretches(markers)
    assert (parts[0].start, parts[-1].end) == (0, None)
    assert all(a.start < a.end == b.start for a, b in pairwise(parts))
    for at, kind in {marker.at: marker.kind for marker in markers}.items():
        assert stretch_at(parts, at).is_break == (kind == Mark.BREAK)


def test_the_lost_alert_grows_with_their_number_and_fading_is_no_recovery():
    lecture = Scripted().play(1, CLASS)
    for seats in (range(3), range(3, 12)):
        for seat in seats:
            lecture.then(Signalled, str(seat), Signal.LOST)
        lecture.play(2, CLASS)
    (alert,) = lecture.play(200, CLASS).alerts
    assert (alert.read, alert.recovered_at, bool(alert.lapsed_at)) == (12, None, True)


def test_a_much_worse_check_in_is_a_new_alert():
    lecture = check_in(check_in(Scripted().play(1, CLASS), [2, 3] * 10), [1] * 20)
    assert [(alert.since, alert.score) for alert in lecture.alerts] == [(1, 2.5), (131, 1)]
