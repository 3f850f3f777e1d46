import re
import secrets
from dataclasses import asdict, dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from readroom.bus import CourseChanged, announce
from readroom.courses.staff import Role
from readroom.courses.weights import adoption
from readroom.db.tables import Course, Lecture, Staff, User
from readroom.scoring.alerts import Sensitivity

CODE_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # nothing that looks like something else
CODE_LENGTH = 8  # 40 bits: easy to read out, and out of a guesser's reach


def create_course(
    session: Session, instructor_id: int, title: str, simulated: bool = False
) -> Course:
    course = Course(
        staff=[Staff(user=session.get_one(User, instructor_id), role=Role.INSTRUCTOR)],
        title=title,
        code="".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH)),
        threshold=adoption(session).default_threshold,
        simulated=simulated,
    )
    session.add(course)
    session.flush()
    return course


@dataclass(frozen=True)
class CourseSettings:
    title: str
    threshold: int
    sensitivity: Sensitivity
    cameras: bool
    check_in_minutes: int
    time_zone: str
    is_open: bool


def change_course(session: Session, course_id: int, settings: CourseSettings) -> None:
    session.execute(update(Course).filter_by(id=course_id).values(asdict(settings)))
    announce(session, CourseChanged(course_id))


def set_time_zone(session: Session, course_id: int, name: str) -> None:
    session.execute(update(Course).filter_by(id=course_id).values(time_zone=name))


def find_course(session: Session, course_id: int) -> Course | None:
    return session.get(Course, course_id)


def find_by_code(session: Session, typed: str) -> Course | None:
    """Whatever case, spaces and dashes it was typed with."""
    return session.scalar(select(Course).filter_by(code=re.sub("[^A-Z0-9]", "", typed.upper())))


def list_courses(session: Session, user_id: int) -> list[tuple[Course, int | None]]:
    """Each course with the id of its running lecture."""
    running = (Lecture.course_id == Course.id) & Lecture.ended_at.is_(None)
    query = select(Course, Lecture.id).outerjoin(Lecture, running)
    rows = session.execute(query.where(Course.staff.any(user_id=user_id)).order_by(Course.title))
    return [(course, lecture_id) for course, lecture_id in rows]


def list_lectures(session: Session, course_id: int) -> list[Lecture]:
    query = select(Lecture).filter_by(course_id=course_id).order_by(Lecture.started_at)
    return list(session.scalars(query))
