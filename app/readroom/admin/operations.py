"""Lectures across courses. Nothing here is summed or sorted by instructor, or sorted by score."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from sqlalchemy import String, cast, select
from sqlalchemy.orm import Session

from readroom.db.tables import Course, Lecture

LECTURES_A_PAGE = 50


@dataclass(frozen=True)
class Filter:
    zone: tzinfo
    words: str = ""
    course_id: int | None = None
    since: date | None = None
    until: date | None = None
    cameras: bool | None = None


class Held(NamedTuple):
    id: int
    course_id: int
    title: str
    started_at: float
    is_trial: bool
    present_s: int
    read_s: int
    cameras: bool
    mean_score: float | None
    mean_answer: float | None
    model: str
    coefficients: str  # as stored, since they are only compared
    simulated: bool


class Use(NamedTuple):
    lectures: int
    courses: int
    learner_hours: float
    coverage: float | None  # of the time that learners spent in lectures with cameras
    mean_score: float | None
    mean_answer: float | None
    simulated: bool


def find_lectures(session: Session, wanted: Filter) -> list[Held]:
    """Newest first. Each word must be in the lecture's title or its course's."""
    columns = [getattr(Lecture, name) for name in Held._fields[:-2]]
    query = select(*columns, cast(Lecture.coefficients, String), Course.simulated).join(Course)
    for column, value in ((Lecture.course_id, wanted.course_id), (Lecture.cameras, wanted.cameras)):
        query = query if value is None else query.where(column == value)
    if wanted.since:
        query = query.where(Lecture.started_at >= _midnight(wanted.since, wanted.zone))
    if wanted.until:
        query = query.where(
            Lecture.started_at < _midnight(wanted.until + timedelta(1), wanted.zone)
        )
    rows = session.connection().execute(query.order_by(Lecture.started_at.desc()))
    found = list(map(Held._make, rows))
    if words := wanted.words.casefold().split():  # here, as SQLite folds the case of ASCII only
        courses = course_titles(session)
        texts = (f"{one.title} {courses[one.course_id]}".casefold() for one in found)
        found = [o for o, text in zip(found, texts, strict=True) if all(w in text for w in words)]
    return found


def course_titles(session: Session) -> dict[int, str]:
    return dict(session.execute(select(Course.id, Course.title)).all())


def read_page(session: Session, found: Sequence[Held], page: int) -> list[Lecture]:
    ids = [one.id for one in found[(page - 1) * LECTURES_A_PAGE : page * LECTURES_A_PAGE]]
    query = select(Lecture).where(Lecture.id.in_(ids)).order_by(Lecture.started_at.desc())
    return list(session.scalars(query))


def use(lectures: Sequence[Held]) -> Use:
    """Trial runs are left out."""
    real = [one for one in lectures if not one.is_trial]
    filmed_s = sum(one.present_s for one in real if one.cameras)
    scores = [one.mean_score for one in real if one.mean_score is not None]
    answers = [one.mean_answer for one in real if one.mean_answer is not None]
    return Use(
        lectures=len(real),
        courses=len({one.course_id for one in real}),
        learner_hours=sum(one.present_s for one in real) / 3600,
        coverage=sum(one.read_s for one in real) / filmed_s if filmed_s else None,
        mean_score=sum(scores) / len(scores) if scores else None,
        mean_answer=sum(answers) / len(answers) if answers else None,
        simulated=any(one.simulated for one in real),
    )


def by_month(lectures: Sequence[Held], zone: tzinfo) -> list[tuple[str, Use, bool]]:
    """Newest first, each with whether it brought another model or other weights."""
    months = defaultdict(list)
    for one in lectures:
        started = datetime.fromtimestamp(one.started_at, zone)
        months[started.year, started.month].append(one)
    rows, earlier = [], set[str]()
    for (year, month), own in sorted(months.items()):
        models = {one.model + one.coefficients for one in own if one.mean_score is not None}
        is_change = len(models | earlier) > 1 and bool(models - earlier)
        rows.append((f"{date(year, month, 1):%B %Y}", use(own), is_change))
        earlier = models or earlier
    return rows[::-1]


def _midnight(day: date, zone: tzinfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()
