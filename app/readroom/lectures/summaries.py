"""Summing a lecture up: at its end, and again whenever its breaks are edited."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom.db.tables import Attendance, LearnerBucket, Lecture
from readroom.lectures import record
from readroom.lectures.taught import Taught, read_taught
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.digest import Digest
from readroom.scoring.summary import in_stretches

PACKED = ("start", *record.FIGURES)
DIGEST = TypeAdapter(Digest)


def sum_up(session: Session, lecture_id: int) -> None:
    lecture = session.get_one(Lecture, lecture_id, with_for_update={"of": Lecture})
    _pack(session, lecture_id)
    taught = read_taught(session, lecture)
    lecture.most_present = taught.summary.most_present
    lecture.mean_score, lecture.mean_answer = taught.mean_score, taught.mean_answer
    counted = ~in_stretches([point.start for point in taught.timeline], taught.stretches)
    lecture.present_s = BUCKET_S * sum(
        point.present for point in compress(taught.timeline, counted)
    )
    lecture.read_s = BUCKET_S * sum(point.read for point in taught.timeline)
    lecture.digest = DIGEST.dump_python(taught.digest, mode="json")
    for attendance in record.read_attendances(session, lecture_id):
        scores = unpack(attendance.timeline, taught)[:, 1]
        known = scores[np.isfinite(scores)]
        attendance.present_s, attendance.read_s = len(scores) * BUCKET_S, len(known) * BUCKET_S
        attendance.mean_score = float(known.mean()) if len(known) else None


def digest_of(lecture: Lecture) -> Digest:
    return DIGEST.validate_python(lecture.digest)


def unpack(timeline: bytes, taught: Taught) -> NDArray[np.float32]:
    """A learner's rows outside the breaks, with columns as in `PACKED`."""
    rows = np.frombuffer(timeline, "<f4").reshape(-1, len(PACKED))
    return rows[~in_stretches(rows[:, 0], taught.stretches)]


def _pack(session: Session, lecture_id: int) -> None:
    """Each named learner's rows become one array."""
    keys = select(LearnerBucket.learner_key).filter_by(lecture_id=lecture_id).distinct()
    columns = [getattr(LearnerBucket, name) for name in PACKED]
    for key in session.scalars(keys).all():
        own = {"lecture_id": lecture_id, "learner_key": key}
        query = select(*columns).filter_by(**own).order_by(LearnerBucket.start)
        timeline = np.array(list(map(tuple, session.connection().execute(query))), "<f4")
        if earlier := session.get(Attendance, own):  # another process stored the end late
            earlier.timeline += timeline.tobytes()
        else:
            session.add(Attendance(**own, present_s=0, read_s=0, timeline=timeline.tobytes()))
    session.execute(delete(LearnerBucket).filter_by(lecture_id=lecture_id))
