import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from readroom.bus import CourseChanged, LectureEnded, LectureStarted, announce
from readroom.courses.staff import role_in
from readroom.courses.weights import adoption
from readroom.db.tables import Course, Lecture, User
from readroom.text import hashed


def start_lecture(
    session: Session, course: Course, title: str, model_version: str, allows_cameras: bool = True
) -> Lecture:
    """A course runs one lecture at a time, so a second click finds the first one's lecture."""
    session.execute(select(Course.id).filter_by(id=course.id).with_for_update())
    if running := session.scalar(select(Lecture).filter_by(course_id=course.id, ended_at=None)):
        return running
    lecture = new_lecture(session, course, title, model_version)
    lecture.cameras = course.cameras and allows_cameras
    session.add(lecture)
    session.flush()
    announce(session, LectureStarted(lecture.id))
    return lecture


def new_lecture(session: Session, course: Course, title: str, model_version: str) -> Lecture:
    so_far = session.scalars(select(func.count()).where(Lecture.course_id == course.id)).one()
    return Lecture(
        course_id=course.id,
        title=title or f"Lecture {so_far + 1}",
        started_at=time.time(),
        model=model_version,
        coefficients=asdict(adoption(session).weights),
        threshold=course.threshold,
        sensitivity=course.sensitivity,
        cameras=course.cameras,
        check_in_minutes=course.check_in_minutes,
    )


@dataclass(frozen=True)
class LectureDetails:
    title: str
    is_trial: bool
    recording: str | None
    offset_s: int


def change_lecture(session: Session, lecture_id: int, details: LectureDetails) -> None:
    session.execute(update(Lecture).filter_by(id=lecture_id).values(asdict(details)))


def end_lecture(session: Session, lecture_id: int, length_s: int | None = None) -> None:
    """Now, or for one that was forgotten, `length_s` after its start."""
    lecture = session.get_one(Lecture, lecture_id)
    if lecture.ended_at is None:
        lecture.ended_at = time.time() if length_s is None else lecture.started_at + length_s
        lecture.removed = None
        announce(session, LectureEnded(lecture_id))


def lock(session: Session, lecture_id: int, is_locked: bool) -> None:
    """Those who are in, or have been, can still come back."""
    lecture = session.get_one(Lecture, lecture_id)
    lecture.is_locked = is_locked
    announce(session, CourseChanged(lecture.course_id))


def remove_learner(session: Session, lecture_id: int, keys: Iterable[str]) -> None:
    lecture = session.get_one(Lecture, lecture_id)
    lecture.removed = [*(lecture.removed or ()), *map(hashed, keys)]
    announce(session, CourseChanged(lecture.course_id))


def find_lecture(session: Session, lecture_id: int) -> Lecture | None:
    return session.get(Lecture, lecture_id)


def unfinished_lectures(session: Session) -> list[Lecture]:
    """Running, or ended but not summed up: what a server takes over when it starts."""
    return list(session.scalars(select(Lecture).filter_by(most_present=None)))


def teaches(user: User, lecture: Lecture) -> bool:
    return role_in(lecture.course, user) is not None
