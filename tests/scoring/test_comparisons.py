from datetime import datetime, timedelta

import numpy as np
import pytest

from readroom.reports import advice
from readroom.scoring import trends
from readroom.scoring.comparisons import Held, compare
from readroom.scoring.digest import Digest, Trace

MONDAY = datetime(2027, 1, 4, 9)
COURSES = 500


def held(number, mean, stretch=50, day=0, hour=0, has=(), changes=None, troubles=()):
    changes = changes or {}
    during = {kind: changes[kind] for kind in has if kind in changes}
    trace = Trace([mean] * 60, during, changes.get("break"), changes.get("check_in"))
    digest = Digest(
        trace, trace, 60 * stretch, ["explaining", *has], "check_in" in changes, troubles
    )
    return Held(number, MONDAY + timedelta(7 * number + day, hours=hour), mean, digest, trace)


def course(random, factor, effect):
    """Twelve lectures in which every factor varies, six against six and each by itself."""
    names = ("stretch", "time_of_day", "weekday", "with_activity", "video", "check_in")
    sides = {name: random.permutation([0, 1] * 6).tolist() for name in names}
    lectures = []
    for i in range(12):
        has = ["demo"] * sides["with_activity"][i] + ["video"] * sides["video"][i]
        kinds = has + ["break"] * (1 - sides["stretch"][i]) + ["check_in"] * sides["check_in"][i]
        lectures.append(
            held(
                i,
                70 + random.normal(0, 2.5) + effect * sides[factor][i],
                stretch=25 + 30 * sides["stretch"][i] + random.integers(-3, 4),
                day=3 * sides["weekday"][i],
                hour=6 * sides["time_of_day"][i],
                has=has,
                changes={kind: random.normal(0, 3) for kind in kinds},
            )
        )
    return [one for one in compare(lectures, by_camera=True) if one.is_clear]


def found_rate(factor, effect, courses=COURSES, seed=0):
    random = np.random.default_rng(seed)
    advised = (course(random, factor, effect) for _ in range(courses))
    if not effect:
        return np.mean([bool(clear) for clear in advised])
    return np.mean(
        [any(f.factor == factor for one in clear for f in (one, *one.alike)) for clear in advised]
    )


@pytest.mark.parametrize("factor", ["stretch", "time_of_day", "weekday", "with_activity"])
def test_a_planted_effect_of_eight_points_is_recommended(factor):
    at_eight, at_five = found_rate(factor, 8), found_rate(factor, 5)
    print(f"{at_eight:.1%} at 8 points, {at_five:.1%} at 5")
    assert at_eight >= 0.9


def test_a_course_with_no_effect_is_rarely_advised():
    advised = found_rate("stretch", 0, 4 * COURSES)
    print(f"{advised:.1%} advised")
    assert advised <= 0.05


def test_the_effect_and_its_interval_are_students():
    means = {25: [78, 80, 79, 83], 55: [70, 72, 68, 71]}
    lectures = [held(4 * (s > 30) + i, m, s) for s, own in means.items() for i, m in enumerate(own)]
    (one,) = compare(lectures, by_camera=True)  # nothing else varies
    assert (one.these, one.others) == ((0, 1, 2, 3), (4, 5, 6, 7))
    assert advice.suggestion(one) == "Try a break at least every 25 minutes"
    # Variances 14/3 and 35/12, so an error of 1.377; t is 2.447 with 6 degrees of freedom.
    assert "9.8 points higher than those with one (95% interval 6.4 to 13.1)" in advice.finding(one)


def test_factors_that_always_go_together_are_one_finding_that_says_so():
    lectures = [held(i, 70 + 9 * (i % 2) + i / 9, day=i % 2, hour=5 * (i % 2)) for i in range(8)]
    (one,) = compare(lectures, by_camera=True)
    assert {one.factor, *(other.factor for other in one.alike)} == {"time_of_day", "weekday"}


def test_two_lectures_get_observations_and_what_a_comparison_still_needs():
    lectures = [held(0, 74), held(1, 70, stretch=25)]
    (one,) = compare(lectures, by_camera=True)
    assert (one.is_clear, "4 more lectures" in advice.finding(one)) == (False, True)
    assert "scored 70, 4 below the one before (74)" in advice.observations(lectures)[0]


def test_trouble_recurs_by_time_or_by_topic_and_seldom_by_chance():
    lectures = [
        held(i, 70, troubles=[(1810 + 30 * i, "Bayes" if i < 2 else "Topic 2")]) for i in range(6)
    ]
    by_time, by_topic = trends.trouble_spots(lectures)
    assert (by_time.span[0] <= 1810 < by_time.span[1], by_time.out_of) == (True, 6)
    assert (by_topic.topic, by_topic.lectures) == ("Bayes", (0, 1))

    random = np.random.default_rng(0)
    terms = [
        [
            held(i, 70, troubles=[(at, None) for at in random.integers(3600, size=2)])
            for i in range(12)
        ]
        for _ in range(100)
    ]
    assert sum(bool(trends.trouble_spots(term)) for term in terms) <= 10


def test_the_trend_and_the_typical_curve():
    lectures = [held(i, mean) for i, mean in enumerate([70, 73, 74, 77, 78])]
    assert trends.trend(lectures).value == pytest.approx(2)
    assert trends.typical_curve(lectures, 10) == [[73, 74, 77]] * 6
