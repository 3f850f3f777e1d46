"""A lecture's stored record: its timeline, alerts, check-ins and markers."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session, undefer

from readroom.accounts.operations import spent_since
from readroom.db.tables import (
    Attendance,
    ClassBucket,
    Consent,
    Learner,
    LearnerBucket,
    Lecture,
    StoredAlert,
    StoredCheckIn,
    StoredMarker,
    Wording,
)
from readroom.scoring.agreement import Sums
from readroom.scoring.alerts import Alert, Kind, Source
from readroom.scoring.buckets import Bucket
from readroom.scoring.check_ins import CheckIn
from readroom.scoring.classroom import Identity, Joined
from readroom.scoring.fold import Revision
from readroom.scoring.index import Coefficients
from readroom.scoring.markers import Mark, Marker
from readroom.scoring.summary import Point
from readroom.text import hashed
from readroom.vision.reading import States

FIGURES = ("score", *States._fields)
UNSEATING_S = 2  # an erased learner has left the room by then


def as_point(bucket: Bucket, coefficients: Coefficients) -> Point:
    point = Point(bucket.start, bucket.read, bucket.present)
    return point._replace(
        **_figures(bucket.states, coefficients),
        spread=bucket.spread and round(bucket.spread, 1),
        turnover=round(bucket.turnover, 1),
        **bucket.signals._asdict(),
    )


def store(
    session: Session, lecture: Lecture, buckets: Sequence[Bucket], revisions: Sequence[Revision]
) -> None:
    """Safe to repeat, from any process: nothing is stored twice, or replaced by less."""
    if not (stored := session.get(Lecture, lecture.id, with_for_update={"of": Lecture})):
        return  # deleted meanwhile
    coefficients = Coefficients(**lecture.coefficients)
    last = session.scalar(select(func.max(ClassBucket.start)).filter_by(lecture_id=lecture.id))
    buckets = [bucket for bucket in buckets if last is None or bucket.start > last]
    own = {"lecture_id": lecture.id}
    session.add_all(ClassBucket(**own, **as_point(b, coefficients)._asdict()) for b in buckets)
    _store_named(session, lecture, buckets, [r for r in revisions if isinstance(r, Joined)])
    for revision in revisions:
        if isinstance(revision, Sums):
            if revision.answers >= Sums(**(stored.agreement or {})).answers:
                stored.agreement = asdict(revision)
        elif isinstance(revision, Alert):
            session.merge(StoredAlert(**own, **asdict(revision)))
        elif isinstance(revision, CheckIn):
            known = session.get(StoredCheckIn, own | {"at": revision.at})
            if not known or revision.answers >= known.answers:
                session.merge(StoredCheckIn(**own, **asdict(revision)))


def _store_named(
    session: Session, lecture: Lecture, buckets: Sequence[Bucket], joins: Sequence[Joined]
) -> None:
    """Of an erased learner, only what follows their choosing again.

    Earlier rows may have been waiting here, and later ones come from a seat that has not heard.
    """
    own, coefficients = {"lecture_id": lecture.id}, Coefficients(**lecture.coefficients)
    erased_at = spent_since(session, lecture.started_at)

    def is_kept(who: Identity, at: float) -> bool:
        return not erased_at or lecture.started_at + at > erased_at.get(hashed(who.key), 0)

    chosen = {j.identity: j for j in reversed(joins) if j.identity and is_kept(j.identity, j.at)}
    consents = select(Consent.learner_key).filter_by(**own)
    recorded = set(session.scalars(consents) if chosen or erased_at else ())
    rows = [
        (who, bucket.start, states)
        for bucket in buckets
        for who, states in bucket.named.items()
        if is_kept(who, bucket.start - UNSEATING_S)
        and (who.key in recorded or who in chosen or is_kept(who, 0))
    ]
    _know_learners(session, lecture, {who for who, *_ in rows} | chosen.keys())
    if named := [
        {**own, "learner_key": who.key, "start": start, **_figures(states, coefficients)}
        for who, start, states in rows
    ]:
        session.connection().execute(insert(LearnerBucket), named)
    if chosen:
        shown = set(session.scalars(select(Wording.id)))
        for key, join in {who.key: join for who, join in chosen.items()}.items():
            wording_id = join.wording if join.wording in shown else None
            if key not in recorded:
                session.add(Consent(**own, learner_key=key, at=int(join.at), wording_id=wording_id))


def read_timeline(session: Session, lecture_id: int) -> list[Point]:
    columns = [getattr(ClassBucket, name) for name in Point._fields]
    query = select(*columns).filter_by(lecture_id=lecture_id).order_by(ClassBucket.start)
    return list(map(Point._make, session.connection().execute(query)))


def read_alerts(session: Session, lecture_id: int) -> list[Alert]:
    columns = [getattr(StoredAlert, field.name) for field in fields(Alert)]
    query = select(*columns).filter_by(lecture_id=lecture_id)
    rows = session.execute(query.order_by(*StoredAlert.__table__.primary_key))
    return [Alert(Kind(kind), Source(source), *rest) for kind, source, *rest in rows]


def read_check_ins(session: Session, lecture_id: int) -> list[CheckIn]:
    columns = [getattr(StoredCheckIn, field.name) for field in fields(CheckIn)]
    query = select(*columns).filter_by(lecture_id=lecture_id).order_by(StoredCheckIn.at)
    return [CheckIn(*row) for row in session.execute(query)]


def read_markers(session: Session, lecture_id: int) -> dict[int, Marker]:
    """By id, in the order in which they take effect."""
    query = select(StoredMarker).filter_by(lecture_id=lecture_id)
    rows = session.scalars(query.order_by(StoredMarker.at, StoredMarker.id))
    return {row.id: Marker(row.at, Mark(row.kind), row.label) for row in rows}


def read_attendances(session: Session, lecture_id: int) -> list[Attendance]:
    """By name, never by score."""
    query = select(Attendance).filter_by(lecture_id=lecture_id)
    attendances = session.scalars(query.options(undefer(Attendance.timeline)))
    return sorted(attendances, key=lambda attendance: attendance.learner.name.casefold())


def _figures(states: States | None, coefficients: Coefficients) -> dict[str, Any]:
    if states is None:
        return dict.fromkeys(FIGURES)
    return {"score": round(coefficients.score(states), 1)} | {
        name: round(level, 3) for name, level in states._asdict().items()
    }


def _know_learners(session: Session, lecture: Lecture, identities: set[Identity]) -> None:
    known = set(session.scalars(select(Learner.key).filter_by(course_id=lecture.course_id)))
    new = {who.key: who for who in identities if who.key not in known}.values()
    session.add_all(Learner(course_id=lecture.course_id, **identity._asdict()) for identity in new)
    session.flush()
