"""What operations announce, so that the live lecture can react without their knowing of it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy.orm import Session

from readroom.db.database import NEWS


@dataclass(frozen=True)
class LectureStarted:
    lecture_id: int


@dataclass(frozen=True)
class LectureEnded:
    lecture_id: int


@dataclass(frozen=True)
class MarkersChanged:
    lecture_id: int


@dataclass(frozen=True)
class CourseChanged:
    """Its settings, its people, or who may enter its running lecture."""

    course_id: int


@dataclass(frozen=True)
class LearnerErased:
    key: str


@dataclass(frozen=True)
class SignedOut:
    token_hash: str  # or a visit's id


News = LectureStarted | LectureEnded | MarkersChanged | CourseChanged | LearnerErased | SignedOut
Kind = TypeVar("Kind", bound=News)


def announce(session: Session, news: News) -> None:
    """Listeners hear of it once the session's transaction has committed, and not otherwise."""
    session.info[NEWS].append(news)


class Bus:
    def __init__(self) -> None:
        self._listeners: dict[type, list[Callable[[Any], None]]] = defaultdict(list)

    def listen(self, kind: type[Kind], listener: Callable[[Kind], None]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, news: News) -> None:
        for listener in self._listeners[type(news)]:
            listener(news)
