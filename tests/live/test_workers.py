import heapq
import random
import time

import gevent
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.live.pace import LONGEST_INTERVAL_S, Allowance, Pace
from readroom.live.workers import Workers
from readroom.simulate import camera
from readroom.vision.reading import Reading, Unknown
from readroom.vision.track import Track
from tests.support.sockets import portrait_frames

FACE = portrait_frames()[0]
STATIC = camera.encode(np.random.default_rng(0).integers(0, 255, (240, 320, 3), np.uint8))


@pytest.fixture
def workers(reader):
    workers = Workers(reader, lambda _version: None)
    yield workers
    workers.close()


def at_once(workers, frames):
    return [task.get() for task in [gevent.spawn(workers.read, *frame) for frame in frames]]


def test_the_newest_frame_wins(workers):
    track = Track()
    first, second, newest = at_once(workers, [(STATIC, track), (STATIC, track), (FACE, track)])
    assert (first.code, second.code) == ("overtaken", "overtaken")
    assert isinstance(newest, Reading)


def test_a_broken_frame_does_not_spoil_its_batch(workers):
    before, broken, after = at_once(
        workers, [(FACE, Track()), (FACE[:2000], Track()), (FACE, Track())]
    )
    assert broken.code == "not_a_picture"
    assert before.box == after.box


def test_searches_never_hold_up_a_tracked_learner(workers, reader, monkeypatch):
    tracked, released = Track(), []
    workers.read(FACE, tracked)

    def stuck_search(_sighting):
        while not released:
            time.sleep(0.01)
        return Unknown.OUT_OF_VIEW

    monkeypatch.setattr(reader, "search", stuck_search)
    lost = [gevent.spawn(workers.read, STATIC, Track()) for _ in range(40)]
    try:
        assert all(isinstance(workers.read(FACE, tracked), Reading) for _ in range(3))
    finally:
        released.append(True)
    assert {task.get() for task in lost} == {Unknown.OUT_OF_VIEW}


def test_overload_slows_the_pace_and_ease_brings_it_back():
    pace = Pace()
    for wait in (0.02, 3, 0.02):
        pace.step(wait)
    assert pace.interval == 1
    for _ in range(30):
        pace.step(0.6)
    assert pace.interval == LONGEST_INTERVAL_S
    for _ in range(60):
        pace.step(0.02)
    assert pace.interval == 1


def test_a_class_that_a_stall_left_in_step_gets_its_full_pace_back():
    """A server that reads 1,500 frames a second, and 1,000 learners who all send at once."""
    random.seed(0)
    pace, due, free_at = Pace(), [0.0] * 1000, 0.0
    for second in range(60):
        waits = [0]
        while due[0] < second + 1:
            sent = due[0]
            free_at = max(free_at, sent) + 1 / 1500
            waits.append(free_at - sent)
            heapq.heapreplace(due, max(sent + pace.scattered(), free_at))
        pace.step(max(waits))
    assert pace.scattered() == 1
    assert max(waits) < 0.1


@given(st.lists(st.floats(0, 2), max_size=200))
def test_an_allowance_never_lets_through_more_than_its_rate_and_burst(gaps):
    allowance, times = Allowance(burst=4), np.cumsum([0, *gaps])
    assert 1 <= sum(allowance.spend(now, 0.7) for now in times) <= 4 + times[-1] / 0.7 + 1e-6
