from hypothesis import given
from hypothesis import strategies as st

from readroom.scoring.alerts import COOLDOWN_S, Alert, ThresholdRule


def changes(scores, read=20, present=24, latest=None):
    rule = ThresholdRule(50, latest)
    return [
        alert for at, score in enumerate(scores) if (alert := rule.step(at, score, read, present))
    ]


def test_a_dip_raises_one_alert_and_then_recovers():
    raised, recovered = changes([80] * 30 + [30] * 30 + [80] * 30)
    assert (raised.since, raised.read, raised.present, raised.recovered_at) == (30, 20, 24, None)
    assert 30 < raised.raised_at < 42
    assert 60 < recovered.recovered_at < 72


def test_a_short_glance_aside_is_no_alert_even_in_a_class_of_one():
    assert changes([87] * 30 + [10] * 4 + [87] * 30, read=1, present=1) == []


def test_hovering_on_the_threshold_alerts_once():
    assert len(changes(([47] * 20 + [53] * 20) * 10)) == 1


def test_low_coverage_and_unknown_raise_nothing():
    assert changes([10] * 60, read=3, present=24) == []
    assert changes([80] * 20 + [None] * 60) == []


def test_unknown_is_not_a_recovery():
    assert [alert.recovered_at for alert in changes([20] * 20 + [None] * 60)] == [None]


def test_a_new_owner_recovers_the_stored_alert_instead_of_raising_another():
    (recovered,) = changes([20] * 20 + [80] * 20, latest=Alert(-9, -5, 30, 20, 24))
    assert recovered.raised_at == -5
    assert recovered.recovered_at is not None


@given(
    st.lists(st.tuples(st.none() | st.floats(0, 100), st.integers(1, 25)), min_size=5, max_size=30)
)
def test_alerts_and_recoveries_alternate_with_a_cooldown_between(stretches):
    seen = changes([score for score, seconds in stretches for _ in range(seconds)])
    assert all(alert.recovered_at is None and alert.score < 50 for alert in seen[::2])
    assert all(alert.recovered_at > alert.raised_at >= alert.since for alert in seen[1::2])
    for recovered, raised in zip(seen[1::2], seen[2::2], strict=False):
        assert raised.raised_at - recovered.recovered_at >= COOLDOWN_S
