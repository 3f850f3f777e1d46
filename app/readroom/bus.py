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
class LearnersErased:
    keys: frozenset[str]


@dataclass(frozen=True)
class SignedOut:
    token_hash: str  # or a visit's id


News = LectureStarted | LectureEnded | MarkersChanged | CourseChanged | LearnersErased | SignedOut
Kind = TypeVar("Kind", bound=News)


def announce(session: Session, news: News) -> None:
    """Listeners hear of it once the session's transaction has committed, and not otherwise."""
    session.info[NEWS].append(news)


class Bus:
    def __init__(self) -> None:
        self.forward: Callable[[News], None] = lambda _: None  # to the other processes, if any
        self._listeners: dict[type, list[tuple[Callable[[Any], None], bool]]] = defaultdict(list)

    def listen(
        self, kind: type[Kind], listener: Callable[[Kind], None], only_here: bool = False
    ) -> None:
        self._listeners[kind].append((listener, only_here))

    def publish(self, news: News) -> None:
        self.forward(news)
        for listener, _ in self._listeners[type(news)]:
            listener(news)

    def hear(self, news: object) -> None:
        """Another process's news."""
        for listener, only_here in self._listeners[type(news)]:
            if not only_here:
                listener(news)
