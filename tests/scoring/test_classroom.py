import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.buckets import fill_bucket
from readroom.scoring.classroom import Choice, Classroom, Identity, Joined, Left, Seen
from readroom.scoring.index import Coefficients
from tests.support.states import ATTENTIVE, AWAY, any_states

ADA = Identity("key", "Ada")


def fold(*entries):
    classroom = Classroom(Coefficients())
    for entry in entries:
        classroom.apply(entry)
    return classroom


def named(seat, states):
    return Joined(0, seat, Choice.BY_NAME, Identity(seat, seat)), Seen(0, seat, states)


def unnamed(seat, states):
    return Joined(0, seat, Choice.CLASS_TOTAL), Seen(0, seat, states)


def test_no_face_lowers_the_coverage_and_not_the_score():
    second = fold(
        *named("a", ATTENTIVE), *named("b", None), Joined(0, "c", Choice.NO_CAMERA)
    ).second(1)
    assert (second.read, second.present, second.figures.measured) == (1, 3, ATTENTIVE)


def test_class_total_learners_count_only_while_three_are_readable():
    classroom = fold(
        *named("n", ATTENTIVE), *unnamed("a", AWAY), *unnamed("b", AWAY), *unnamed("c", None)
    )
    second = classroom.second(1)
    assert (second.read, second.more_needed, second.figures.measured) == (1, 1, ATTENTIVE)
    classroom.apply(Seen(1, "c", AWAY))
    second = classroom.second(2)
    assert (second.read, second.more_needed) == (4, 0)
    assert second.figures.measured.engagement == pytest.approx(0.75)


def test_a_reading_goes_stale_unless_the_server_slowed_the_pace():
    joined = Joined(0, "a", Choice.BY_NAME, ADA)
    assert fold(joined, Seen(0, "a", ATTENTIVE)).second(3).figures is None
    assert fold(joined, Seen(0, "a", ATTENTIVE, interval=4)).second(3).read == 1


def test_an_anonymous_reading_never_shows_under_a_name_chosen_later():
    second = fold(*unnamed("a", AWAY), Joined(0.5, "a", Choice.BY_NAME, ADA)).second(1)
    assert (second.named, second.present) == ({ADA: None}, 1)


seats = st.sampled_from("abcdef")
entries = st.one_of(
    st.builds(Joined, st.just(0), seats, st.sampled_from([Choice.CLASS_TOTAL, Choice.NO_CAMERA])),
    st.builds(Seen, st.just(0), seats, st.none() | any_states),
    st.builds(Left, st.just(0), seats),
)


@given(st.lists(entries, min_size=20, max_size=80))
def test_no_log_gives_a_figure_from_one_or_two_anonymous_learners(log):
    classroom = fold()
    for entry in log:
        classroom.apply(entry)
        second = classroom.second(1)
        assert second.read not in (1, 2)
        assert second.read <= second.present
        assert (second.figures is None) == (second.read == 0)


def test_a_bucket_averages_only_the_known_seconds():
    classroom = fold(Joined(0, "a", Choice.BY_NAME, ADA))
    seconds = []
    for at, states in enumerate([None, ATTENTIVE, None, ATTENTIVE, None], start=10):
        classroom.apply(Seen(at, "a", states))
        seconds.append(classroom.second(at))
    bucket = fill_bucket(seconds)
    assert (bucket.start, bucket.read, bucket.states, bucket.named) == (
        10,
        1,
        ATTENTIVE,
        {ADA: ATTENTIVE},
    )
