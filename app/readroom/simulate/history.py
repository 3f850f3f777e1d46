"""Stored lectures made in bulk, for when playing them second by second would take too long."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import insert
from sqlalchemy.orm import Session

from readroom.db.tables import Attendance, ClassBucket, Course, Learner, Lecture
from readroom.lectures.operations import new_lecture
from readroom.lectures.summaries import sum_up
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.index import Coefficients
from readroom.scoring.summary import Point
from readroom.simulate.wandering import LEVELS_POINTS, WANDER_POINTS, wander
from readroom.vision.reading import States

UNREAD_SHARE = 0.1
STATE_LEVELS, STATE_WANDER = (0.2, 0.8), 0.3  # a tenth of their range, as for the score


class Planted(NamedTuple):
    """A dip of the score, in points, or a peak of a state, in percent."""

    kind: str
    start: int
    end: int
    size: float


def learner_rows(
    learners: int, seconds: int, planted: Sequence[Planted], random: np.random.Generator
) -> NDArray[np.float64]:
    """By bucket and learner: the score and the four states, or NaN where unread.

    Engagement is whatever gives that score beside the other three.
    """
    shape = (seconds // BUCKET_S, learners)
    score = random.uniform(*LEVELS_POINTS, learners) + WANDER_POINTS * wander(
        shape, random, BUCKET_S
    )
    states = {
        name: random.uniform(*STATE_LEVELS, learners)
        + STATE_WANDER * wander(shape, random, BUCKET_S)
        for name in States._fields
        if name != "engagement"
    }
    starts = BUCKET_S * np.arange(shape[0])[:, None]
    for kind, start, end, size in planted:
        share = (np.minimum(end, starts + BUCKET_S) - np.maximum(start, starts)).clip(0) / BUCKET_S
        if kind in states:
            states[kind] += 0.03 * size * share
        else:
            score += size * share * (1 if kind == "engagement" else -1)
    weights = Coefficients()
    index = weights.lowest + score / 100 * (weights.highest - weights.lowest)
    index -= sum(getattr(weights, name) * levels for name, levels in states.items())
    states["engagement"] = index / weights.engagement
    rows = np.stack([score, *(states[name] for name in States._fields)], axis=2)
    rows[:, 1:][random.random((shape[0], learners - 1)) < UNREAD_SHARE] = np.nan
    return rows


def class_timeline(rows: NDArray[np.float64]) -> list[Point]:
    read = np.isfinite(rows[..., 0]).sum(axis=1).tolist()
    means, spreads = np.nanmean(rows, axis=1), np.nanstd(rows[..., 0], axis=1).round(1).tolist()
    scores, states = means[:, 0].round(1).tolist(), means[:, 1:].round(3).tolist()
    return [
        Point(BUCKET_S * i, read[i], rows.shape[1], scores[i], *states[i])._replace(
            spread=spreads[i]
        )
        for i in range(len(rows))
    ]


def store_lecture(
    session: Session, course: Course, started_at: float, rows: NDArray[np.float64], named: int
) -> Lecture:
    lecture = new_lecture(session, course, "", "simulated")
    lecture.started_at, lecture.ended_at = started_at, started_at + BUCKET_S * len(rows)
    session.add(lecture)
    session.flush()
    own = {"lecture_id": lecture.id}
    points = [point._asdict() | own for point in class_timeline(rows)]
    session.connection().execute(insert(ClassBucket), points)
    for number in range(named):
        key, name = f"simulated-{course.id}-{number}", f"Learner {number + 1}"
        learner = session.merge(Learner(key=key, course_id=course.id, name=name, simulated=True))
        packed = np.column_stack([BUCKET_S * np.arange(len(rows)), rows[:, number]]).astype("<f4")
        session.add(
            Attendance(**own, learner=learner, present_s=0, read_s=0, timeline=packed.tobytes())
        )
    sum_up(session, lecture.id)
    return lecture
