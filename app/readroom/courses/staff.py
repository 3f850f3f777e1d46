"""Who teaches a course. An assistant runs its lectures and reads its reports; an instructor also
decides on its settings, its people and what is deleted or exported by name."""

from enum import StrEnum

from sqlalchemy.orm import Session

from readroom.accounts.links import withdraw_made_by
from readroom.bus import CourseChanged, announce
from readroom.db.tables import Course, Staff, User
from readroom.errors import ReadroomError


class Role(StrEnum):
    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"


def role_in(course: Course, user: User) -> Role | None:
    return next((Role(place.role) for place in course.staff if place.user_id == user.id), None)


def instructors(course: Course) -> list[User]:
    return [place.user for place in course.staff if place.role == Role.INSTRUCTOR]


def set_role(session: Session, course_id: int, user_id: int, role: Role | None) -> None:
    """None takes them off the course."""
    course = session.get_one(Course, course_id)
    if role != Role.INSTRUCTOR and [user.id for user in instructors(course)] == [user_id]:
        raise ReadroomError("A course needs an instructor, so add another one first.")
    place_in(session, course_id, user_id, role)


def place_in(session: Session, course_id: int, user_id: int, role: Role | None) -> bool:
    """Returns whether that changed anything."""
    place = session.get(Staff, (course_id, user_id))
    if (place.role if place else None) == role:
        return False
    if place and place.role == Role.INSTRUCTOR:
        withdraw_made_by(session, user_id, course_id)
    if role:
        session.merge(Staff(course_id=course_id, user_id=user_id, role=role))
    else:
        session.delete(place)
    announce(session, CourseChanged(course_id))
    return True
