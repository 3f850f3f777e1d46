"""A lecture as it counts: its record without its breaks. Every page and export starts here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.scoring.alerts import Alert, Source
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.check_ins import CheckIn, mean_answer
from readroom.scoring.digest import Digest, digest
from readroom.scoring.index import Coefficients
from readroom.scoring.markers import Marker, Stretch, stretch_at, stretches
from readroom.scoring.moments import Moment, find_moments
from readroom.scoring.sections import Section, sections
from readroom.scoring.summary import Point, Summary, summarise, without_breaks


@dataclass(frozen=True)
class Taught:
    lecture: Lecture
    markers: list[Marker]
    stretches: list[Stretch]
    timeline: list[Point]
    alerts: list[Alert]
    check_ins: list[CheckIn]

    @property
    def coefficients(self) -> Coefficients:
        return Coefficients(**self.lecture.coefficients)

    @property
    def length(self) -> int:
        """Of a running lecture, as far as it is stored."""
        if self.lecture.ended_at is None:
            return self.timeline[-1].start + BUCKET_S if self.timeline else 0
        return int(self.lecture.ended_at - self.lecture.started_at)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.timeline)

    @property
    def mean_score(self) -> float | None:
        return self.summary.states and self.coefficients.score(self.summary.states)

    @property
    def mean_answer(self) -> float | None:
        return mean_answer(self.check_ins)

    @property
    def read_span_s(self) -> int:
        return BUCKET_S * sum(point.score is not None for point in self.timeline)

    @cached_property
    def moments(self) -> list[Moment]:
        return find_moments(self.timeline, self.stretches, self.check_ins, self.lecture.threshold)

    @cached_property
    def topics(self) -> list[Section]:
        return self._sections(lambda part: part.topic)

    @cached_property
    def activities(self) -> list[Section]:
        return self._sections(lambda part: part.activity)

    @property
    def digest(self) -> Digest:
        return digest(
            self.timeline,
            self.stretches,
            self.check_ins,
            self.activities,
            self.moments,
            self.length,
        )

    def _sections(self, name_of: Callable[[Stretch], str | None]) -> list[Section]:
        return sections(
            name_of, self.stretches, self.timeline, self.check_ins, self.length, self.coefficients
        )


def read_taught(session: Session, lecture: Lecture) -> Taught:
    markers = list(record.read_markers(session, lecture.id).values())
    parts = stretches(markers)
    alerts = record.read_alerts(session, lecture.id)
    check_ins = record.read_check_ins(session, lecture.id)

    def counts(at: int, by_camera: bool = False) -> bool:
        # Within the second in which a break began, they came first, or they would not be there.
        around = (stretch_at(parts, at - 1), stretch_at(parts, at))
        return not all(p.suspends_camera_alerts if by_camera else p.is_break for p in around)

    return Taught(
        lecture,
        markers,
        parts,
        without_breaks(record.read_timeline(session, lecture.id), parts),
        [alert for alert in alerts if counts(alert.raised_at, alert.source == Source.CAMERA)],
        [check_in for check_in in check_ins if counts(check_in.at)],
    )
