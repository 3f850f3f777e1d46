"""A lecture's stored record: its timeline, its alerts and, at its end, its summaries."""

from collections.abc import Sequence
from dataclasses import asdict, fields

import numpy as np
from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from readroom.db.tables import Attendance, ClassBucket, Learner, LearnerBucket, Lecture, StoredAlert
from readroom.scoring.alerts import Alert
from readroom.scoring.buckets import BUCKET_S, Bucket
from readroom.scoring.classroom import Identity
from readroom.scoring.index import Coefficients
from readroom.scoring.summary import Point, summarise
from readroom.vision.reading import States

FIGURES = ("score", *States._fields)


def as_point(bucket: Bucket, coefficients: Coefficients) -> Point:
    return Point(bucket.start, bucket.read, bucket.present, **_figures(bucket.states, coefficients))


def store(
    session: Session, lecture: Lecture, buckets: Sequence[Bucket], alerts: Sequence[Alert]
) -> None:
    """Safe to repeat, as after a commit whose answer was lost: nothing is stored twice."""
    coefficients = Coefficients(**lecture.coefficients)
    last = session.scalar(select(func.max(ClassBucket.start)).filter_by(lecture_id=lecture.id))
    buckets = [bucket for bucket in buckets if last is None or bucket.start > last]
    _know_learners(session, lecture, {identity for bucket in buckets for identity in bucket.named})
    own = {"lecture_id": lecture.id}
    session.add_all(ClassBucket(**own, **as_point(b, coefficients)._asdict()) for b in buckets)
    if named := [
        {
            **own,
            "learner_key": identity.key,
            "start": bucket.start,
            **_figures(states, coefficients),
        }
        for bucket in buckets
        for identity, states in bucket.named.items()
    ]:
        session.connection().execute(insert(LearnerBucket), named)
    for alert in alerts:
        session.merge(StoredAlert(**own, **asdict(alert)))


def sum_up(session: Session, lecture_id: int) -> None:
    """Store the summaries, and pack each named learner's rows into one array."""
    keys = select(LearnerBucket.learner_key).filter_by(lecture_id=lecture_id).distinct()
    columns = [getattr(LearnerBucket, name) for name in ("start", *FIGURES)]
    for key in session.scalars(keys).all():
        own = select(*columns).filter_by(lecture_id=lecture_id, learner_key=key)
        rows = session.connection().execute(own.order_by(LearnerBucket.start)).all()
        timeline = np.array(list(map(tuple, rows)), "<f4")
        scores = timeline[np.isfinite(timeline[:, 1]), 1]
        attendance = Attendance(
            lecture_id=lecture_id,
            learner_key=key,
            present_s=len(timeline) * BUCKET_S,
            read_s=len(scores) * BUCKET_S,
            mean_score=float(scores.mean()) if len(scores) else None,
            timeline=timeline.tobytes(),
        )
        session.add(attendance)
    session.execute(delete(LearnerBucket).filter_by(lecture_id=lecture_id))

    lecture, summary = (
        session.get_one(Lecture, lecture_id),
        summarise(read_timeline(session, lecture_id)),
    )
    lecture.most_present = summary.most_present
    if summary.states:
        lecture.mean_score = Coefficients(**lecture.coefficients).score(summary.states)


def read_timeline(session: Session, lecture_id: int) -> list[Point]:
    columns = [getattr(ClassBucket, name) for name in Point._fields]
    query = select(*columns).filter_by(lecture_id=lecture_id).order_by(ClassBucket.start)
    return list(map(Point._make, session.execute(query)))


def read_alerts(session: Session, lecture_id: int) -> list[Alert]:
    columns = [getattr(StoredAlert, field.name) for field in fields(Alert)]
    query = select(*columns).filter_by(lecture_id=lecture_id).order_by(StoredAlert.raised_at)
    return [Alert(*row) for row in session.execute(query)]


def read_attendances(session: Session, lecture_id: int) -> list[Attendance]:
    """By name, never by score."""
    attendances = session.scalars(select(Attendance).filter_by(lecture_id=lecture_id))
    return sorted(attendances, key=lambda attendance: attendance.learner.name.casefold())


def _figures(states: States | None, coefficients: Coefficients) -> dict[str, float | None]:
    if states is None:
        return dict.fromkeys(FIGURES)
    return {"score": round(coefficients.score(states), 1)} | {
        name: round(level, 3) for name, level in states._asdict().items()
    }


def _know_learners(session: Session, lecture: Lecture, identities: set[Identity]) -> None:
    known = set(session.scalars(select(Learner.key).filter_by(course_id=lecture.course_id)))
    new = (identity for identity in identities if identity.key not in known)
    session.add_all(Learner(course_id=lecture.course_id, **asdict(identity)) for identity in new)
    session.flush()
