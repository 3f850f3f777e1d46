import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.check_ins import CheckIn
from readroom.scoring.markers import Mark, Marker, stretches
from readroom.scoring.moments import find_moments
from readroom.scoring.summary import Point
from readroom.simulate.history import Planted, class_timeline, learner_rows

KINDS = ["dip", "dip", "dip", "boredom", "engagement", "confusion", "frustration"]


def moments(timeline, markers=()):
    return find_moments(timeline, stretches(markers), [], 50)


def simulated(size, random, plants):
    """20 to 90 minutes, with a change of 20 for 1 to 5 minutes in each quarter hour."""
    seconds, planted = 60 * int(random.integers(20, 91)), []
    for earliest in range(120, seconds - 700, 900) if plants else ():
        start = earliest + int(random.integers(400))
        planted.append(Planted(random.choice(KINDS), start, start + random.integers(60, 300), 20))
    return planted, moments(class_timeline(learner_rows(size, seconds, planted, random)))


def rates(size, lectures, seed):
    random, hits = np.random.default_rng([seed, size]), []
    for _ in range(lectures):
        planted, found = simulated(size, random, plants=True)
        hits += [
            any(m.kind == p.kind and abs(m.start - p.start) <= 15 for m in found) for p in planted
        ]
    flat = [bool(simulated(size, random, plants=False)[1]) for _ in range(lectures)]
    return len(hits), np.mean(hits), np.mean(flat)


@pytest.mark.parametrize(("size", "lectures"), [(8, 120), (25, 60), (200, 20)])
def test_planted_dips_and_peaks_are_found_on_time_and_flat_lectures_have_none(size, lectures):
    planted, on_time, flat_with_any = rates(size, lectures, seed=0)
    print(f"{on_time:.1%} of {planted} on time; {flat_with_any:.1%} of {lectures} flat with any")
    assert on_time >= 0.95
    assert flat_with_any <= 0.05


def steps(*levels, **own):
    """Each level is a score, or None for nobody present, and its seconds."""
    scores = [score for score, seconds in levels for _ in range(seconds // 5)]
    return [Point(5 * i, 20, 24, s, 0, 2, 0, 0)._replace(**own) for i, s in enumerate(scores) if s]


def test_a_dip_says_from_what_to_what_and_for_how_long():
    dip, recovery = moments(steps((74, 1870), (48, 360), (72, 600)))
    assert (dip.kind, dip.start, dip.end, dip.before, dip.during) == ("dip", 1870, 2230, 74, 48)
    assert (recovery.kind, recovery.start, recovery.during) == ("recovery", 2230, 72)


def test_a_fall_for_most_of_the_lecture_is_a_dip_with_no_recovery():
    assert [(m.kind, m.start) for m in moments(steps((80, 600), (60, 2400)))] == [("dip", 600)]


def test_the_larger_dip_ranks_first():
    found = moments(steps((80, 600), (68, 60), (80, 600), (50, 300), (80, 300)))
    assert [moment.start for moment in found if moment.kind == "dip"] == [1260, 600]


def test_a_dip_does_not_bridge_a_gap():
    found = moments(steps((80, 600), (50, 120), (None, 600), (80, 600)))
    assert [(m.kind, m.end) for m in found] == [("dip", 720)]


def test_looking_away_in_an_exercise_is_no_dip():
    markers = [Marker(600, Mark.EXERCISE), Marker(900, Mark.EXPLAINING)]
    assert moments(steps((80, 600), (30, 300), (80, 600)), markers) == []


def test_the_keen_leaving_is_no_dip():
    after = [p._replace(start=p.start + 600, turnover=-20) for p in steps((60, 600))]
    assert moments(steps((80, 600)) + after) == []


def test_without_a_camera_those_who_are_lost_make_the_moments():
    lost = [0] * 100 + [1] * 24 + [0] * 100 + [6] * 30 + [0] * 50
    (moment,) = moments([Point(5 * i, 0, 8, lost=count) for i, count in enumerate(lost)])
    assert (moment.kind, moment.start, moment.during) == ("lost", 1120, 75)


def test_being_lost_for_most_of_a_short_lecture_is_a_moment():
    lost = [0] * 4 + [3] * 40 + [0] * 16
    (moment,) = moments([Point(5 * i, 0, 4, lost=count) for i, count in enumerate(lost)])
    assert (moment.kind, moment.start, moment.end) == ("lost", 20, 220)


def test_a_few_who_are_always_lost_do_not_hide_a_spike():
    lost = [4] * 240 + [12] * 24 + [4] * 240
    (moment,) = moments([Point(5 * i, 0, 20, lost=count) for i, count in enumerate(lost)])
    assert (moment.start, moment.end) == (1200, 1320)


def test_the_worst_check_in_ranks_first():
    counts = ([0, 0, 3, 1, 0], [0, 0, 0, 1, 3], [4, 0, 0, 0, 0], [0, 3, 1, 0, 0])
    check_ins = [CheckIn(100 * i, 4, 4, own) for i, own in enumerate(counts)]
    found = find_moments([Point(0, 0, 4)], stretches([]), check_ins, 50)
    assert [moment.during for moment in found] == [1, 2.25]


@given(st.lists(st.tuples(st.none() | st.integers(1, 100), st.integers(5, 200)), max_size=12))
def test_any_timeline_gives_moments_that_lie_within_it(levels):
    timeline = steps(*levels)
    for moment in moments(timeline):
        assert timeline[0].start <= moment.start < moment.end <= timeline[-1].start + 5
        assert 0 < moment.during <= 100


def test_a_low_check_in_is_a_moment_whether_or_not_it_raised_an_alert():
    check_ins = [CheckIn(100, 6, 5, [0, 0, 1, 3, 1]), CheckIn(400, 6, 5, [4, 1, 0, 0, 0])]
    (moment,) = find_moments([Point(0, 0, 6)], stretches([]), check_ins, 50)
    assert (moment.start, moment.before, moment.during) == (400, 4, 1.2)
