"""Deleting a lecture, a course or a person, with every row that belongs to them.

Each returns the tag that stands for it in the audit log.
"""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom import audit
from readroom.accounts.operations import sign_out_everywhere
from readroom.bus import CourseChanged, announce
from readroom.courses.staff import instructors
from readroom.db.scrubbing import needs_scrubbing
from readroom.db.tables import Course, Invitation, Lecture, Staff, User
from readroom.errors import ReadroomError
from readroom.privacy.operations import forget_unused_names


def delete_lecture(session: Session, lecture_id: int) -> str:
    _refuse_if_running(session, id=lecture_id)
    tag = audit.outlive(session, "lecture", lecture_id)
    session.execute(delete(Lecture).filter_by(id=lecture_id))
    forget_unused_names(session)
    needs_scrubbing(session)
    return tag


def delete_course(session: Session, course_id: int) -> str:
    _refuse_if_running(session, course_id=course_id)
    tag = audit.outlive(session, "course", course_id)
    session.execute(delete(Course).filter_by(id=course_id))
    announce(session, CourseChanged(course_id))
    needs_scrubbing(session)
    return tag


def delete_person(session: Session, user_id: int) -> str:
    for course in taught_alone(session, user_id):
        delete_course(session, course.id)
    sign_out_everywhere(session, user_id)
    if email := session.get_one(User, user_id).email:
        session.execute(delete(Invitation).filter_by(email=email))
    tag = audit.outlive(session, "person", user_id)
    session.execute(delete(User).filter_by(id=user_id))
    needs_scrubbing(session)
    return tag


def taught_alone(session: Session, user_id: int) -> list[Course]:
    courses = session.scalars(select(Course).join(Staff).where(Staff.user_id == user_id))
    return [course for course in courses if [u.id for u in instructors(course)] == [user_id]]


def _refuse_if_running(session: Session, **which: int) -> None:
    if running := session.scalar(select(Lecture).filter_by(most_present=None, **which).limit(1)):
        raise ReadroomError(f"The lecture “{running.title}” is still running. End it first.")
