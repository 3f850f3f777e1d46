"""Reviewing the courses' thresholds, since other weights give the same faces other scores."""

from collections.abc import Mapping

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from readroom.courses.weights import ATTENTIVE, AWAY, mark_reviewed
from readroom.db.tables import Course
from readroom.vision.reading import States

EXAMPLES = {
    "Fully engaged": ATTENTIVE,
    "Engaged": States(0, 2, 0, 0),
    "Engaged and confused": States(0, 2, 2, 0),
    "Drifting": States(1, 1, 0, 0),
    "Turned away": AWAY,
}


def camera_courses(session: Session) -> list[Course]:
    """The others run on check-ins alone, which the index does not touch."""
    query = select(Course).filter_by(cameras=True).order_by(Course.title, Course.id)
    return list(session.scalars(query))


def save_review(session: Session, thresholds: Mapping[int, int]) -> None:
    for course_id, threshold in thresholds.items():
        session.execute(update(Course).filter_by(id=course_id).values(threshold=threshold))
    mark_reviewed(session)
