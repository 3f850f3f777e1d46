"""Reviewing the courses' thresholds, since other weights give the same faces other scores."""

from collections.abc import Mapping

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from readroom.courses.forms import HIGHEST_THRESHOLD, LOWEST_THRESHOLD
from readroom.db.tables import Course
from readroom.lectures.weights import Adoption, mark_reviewed
from readroom.vision.reading import States

ATTENTIVE, AWAY = States(0, 3, 0, 0), States(2, 0, 0, 0)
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


def equivalent(threshold: int, change: Adoption) -> int:
    """As far along from a class that has turned away to one that is fully engaged as before."""
    old, new = change.reviewed_for, change.weights
    if not (span := old.score(ATTENTIVE) - old.score(AWAY)):
        return threshold
    share = (threshold - old.score(AWAY)) / span
    moved = new.score(AWAY) + share * (new.score(ATTENTIVE) - new.score(AWAY))
    return min(max(round(moved), LOWEST_THRESHOLD), HIGHEST_THRESHOLD)


def save_review(session: Session, thresholds: Mapping[int, int]) -> None:
    for course_id, threshold in thresholds.items():
        session.execute(update(Course).filter_by(id=course_id).values(threshold=threshold))
    mark_reviewed(session)
