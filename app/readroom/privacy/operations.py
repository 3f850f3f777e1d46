"""All that is held under a learner's identity: showing it, erasing it, and letting it expire."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session, undefer

from readroom.accounts.operations import DAY_S
from readroom.courses.learners import erase
from readroom.db.scrubbing import needs_scrubbing
from readroom.db.tables import (
    Attendance,
    Consent,
    Learner,
    LearnerBucket,
    Lecture,
    SiteSetting,
    Wording,
)
from readroom.errors import ReadroomError
from readroom.lectures.summaries import PACKED
from readroom.text import hashed


def keep_wording(session: Session, text: str) -> None:
    session.merge(Wording(id=hashed(text), text=text))


def held_under(session: Session, keys: Collection[str]) -> list[dict[str, Any]]:
    """A record for each lecture, with every stored value."""
    records = []
    for learner in session.scalars(select(Learner).where(Learner.key.in_(keys))):
        own = {"learner_key": learner.key}
        timelines: dict[int, list[Any]] = {}
        packed = select(Attendance).filter_by(**own).options(undefer(Attendance.timeline))
        for attendance in session.scalars(packed):
            rows = np.frombuffer(attendance.timeline, "<f4").reshape(-1, len(PACKED)).astype(float)
            timelines[attendance.lecture_id] = np.where(
                np.isnan(rows), None, rows.round(3)
            ).tolist()  # type: ignore[call-overload]
        for row in session.scalars(select(LearnerBucket).filter_by(**own).order_by("start")):
            timelines.setdefault(row.lecture_id, []).append([getattr(row, name) for name in PACKED])
        consents = {c.lecture_id: c for c in session.scalars(select(Consent).filter_by(**own))}
        for lecture_id in timelines.keys() | consents.keys():
            lecture, consent = session.get_one(Lecture, lecture_id), consents.get(lecture_id)
            timeline = timelines.get(lecture_id, [])
            scores = [row[1] for row in timeline if row[1] is not None]
            wording = consent and consent.wording_id and session.get(Wording, consent.wording_id)
            records.append(
                {
                    "name": learner.name,
                    "lecture": lecture.title,
                    "started": _instant(lecture.started_at),
                    "started_at": lecture.started_at,
                    "chose_to_share_by_name": consent and _instant(lecture.started_at + consent.at),
                    "wording": wording.text if wording else None,
                    "mean_score": round(sum(scores) / len(scores), 1) if scores else None,
                    "timeline": [dict(zip(PACKED, row, strict=True)) for row in timeline],
                }
            )
    return sorted(records, key=lambda record: -record["started_at"])


def erase_learner(session: Session, course_id: int, key: str) -> None:
    if not session.scalar(select(Learner.key).filter_by(course_id=course_id, key=key)):
        raise ReadroomError("This course holds nothing under that learner.")
    erase(session, [key])


def expire(session: Session, days: int, now: float) -> None:
    """The class's figures stay. What was stored before there was any expiry gets the full term."""
    cutoff, since = now - days * DAY_S, session.get(SiteSetting, "named_data_expires_since")
    if since and float(since.value) > cutoff:
        return
    old = select(Lecture.id).where(Lecture.ended_at < cutoff)
    for table in (Attendance, LearnerBucket, Consent):
        if session.connection().execute(delete(table).where(table.lecture_id.in_(old))).rowcount:
            needs_scrubbing(session)
    forget_unused_names(session)


def forget_unused_names(session: Session) -> None:
    tables = (Attendance, LearnerBucket, Consent)
    unused = (~exists().where(table.learner_key == Learner.key) for table in tables)
    session.connection().execute(delete(Learner).where(*unused))


def _instant(unix_time: float) -> str:
    return datetime.fromtimestamp(int(unix_time), UTC).isoformat()
