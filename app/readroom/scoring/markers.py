"""Markers, and the stretches into which they cut a lecture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Mark(StrEnum):
    TOPIC = "topic"
    EXPLAINING = "explaining"
    DEMO = "demo"
    DISCUSSION = "discussion"
    EXERCISE = "exercise"
    VIDEO = "video"
    BREAK = "break"
    RESUME = "resume"  # ends a break, and so does every other mark


ACTIVITIES = (Mark.EXPLAINING, Mark.DEMO, Mark.DISCUSSION, Mark.EXERCISE, Mark.VIDEO)
EYES_ELSEWHERE = (Mark.DISCUSSION, Mark.EXERCISE)  # looking away is then the thing to do


@dataclass(frozen=True)
class Marker:
    at: int
    kind: Mark
    label: str = ""  # a topic's name


@dataclass(frozen=True)
class Stretch:
    """From one marker to the next. Topic and activity are None until the first is marked."""

    start: int
    end: int | None = None  # None for the last
    topic: str | None = None
    activity: Mark | None = None
    is_break: bool = False

    @property
    def suspends_camera_alerts(self) -> bool:
        return self.is_break or self.activity in EYES_ELSEWHERE


def stretches(markers: Iterable[Marker]) -> list[Stretch]:
    """Markers of one second take effect in the order given."""
    found = []
    start, topic, activity, is_break = 0, None, None, False
    teaching: Mark | None = None
    for marker in sorted(markers, key=lambda marker: marker.at):
        if marker.at > start:
            found.append(Stretch(start, marker.at, topic, activity, is_break))
        start, is_break = marker.at, marker.kind == Mark.BREAK
        topic = marker.label if marker.kind == Mark.TOPIC else topic
        if marker.kind in ACTIVITIES:
            activity = marker.kind
            teaching = teaching if activity in EYES_ELSEWHERE else activity
        elif (
            marker.kind != Mark.RESUME
        ):  # or a forgotten exercise would silence the alerts for good
            activity = teaching
    return [*found, Stretch(start, None, topic, activity, is_break)]


def stretch_at(parts: Sequence[Stretch], at: float) -> Stretch:
    return next((part for part in reversed(parts) if part.start <= at), parts[0])
