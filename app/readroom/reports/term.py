"""A course's term: which of its lectures can be compared, by what, and with what result."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures.summaries import digest_of, sum_up
from readroom.scoring import trends
from readroom.scoring.agreement import Agreement, Sums, Verdict, agreement
from readroom.scoring.check_ins import as_points
from readroom.scoring.comparisons import Comparison, Held, compare, lectures_needed

SHORTEST_S = 5 * 60  # anything shorter is a trial run, whether or not it is marked as one
CHECK_IN_CURVE_MINUTES = 10


@dataclass(frozen=True)
class Term:
    lectures: Sequence[Lecture]  # all of them, oldest first
    zone: tzinfo

    @cached_property
    def counted(self) -> list[Lecture]:
        return [lecture for lecture in self.lectures if not why_left_out(lecture)]

    @cached_property
    def scored(self) -> list[Lecture]:
        return [lecture for lecture in self.counted if lecture.mean_score is not None]

    @cached_property
    def changes(self) -> list[Lecture]:
        """Those that began a new model or new coefficients."""
        return [new for old, new in pairwise(self.scored) if _scale(old) != _scale(new)]

    @cached_property
    def agreement(self) -> Agreement:
        """Of the latest model and index: what an earlier one did says little about this one."""
        paired = [one for one in self.lectures if one.agreement and not one.is_trial]
        latest = [one for one in paired if _scale(one) == _scale(paired[-1])]
        return agreement([Sums(**(lecture.agreement or {})) for lecture in latest])

    @cached_property
    def by_camera(self) -> bool:
        """Unless the check-ins cover more lectures, or have shown the camera to be of no use."""
        answered = sum(lecture.mean_answer is not None for lecture in self.counted)
        is_discredited = answered and self.agreement.verdict == Verdict.DOES_NOT
        return bool(self.scored) and 2 * len(self.scored) >= answered and not is_discredited

    @cached_property
    def held(self) -> list[Held]:
        """Those on one scale with the latest."""
        found = []
        for lecture in self.counted:
            digest = digest_of(lecture)
            if self.by_camera:
                is_alike = _scale(lecture) == _scale(self.scored[-1])
                mean, trace = lecture.mean_score if is_alike else None, digest.camera
            else:
                mean, trace = lecture.mean_answer and as_points(lecture.mean_answer), digest.answers
            if mean is not None:
                started = datetime.fromtimestamp(lecture.started_at, self.zone)
                found.append(Held(lecture.id, started, mean, digest, trace))
        return found

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return compare(self.held, self.by_camera) if len(self.held) > 1 else []

    @property
    def lectures_needed(self) -> int | None:
        return lectures_needed(self.held)

    @property
    def curve_minutes(self) -> int:
        return 1 if self.by_camera else CHECK_IN_CURVE_MINUTES

    @cached_property
    def longest_minutes(self) -> int:
        return max(
            (len(one.digest["camera"]["curve"]) for one in self.lectures if one.digest), default=1
        )

    def charts(self) -> dict[str, object]:
        return {
            "lectures": [
                {
                    "title": one.title,
                    "score": one.mean_score and round(one.mean_score, 1),
                    "answer": one.mean_answer and round(one.mean_answer, 1),
                    "is_change": one in self.changes,
                }
                for one in self.counted
            ],
            "curve": trends.typical_curve(self.held, self.curve_minutes),
            "curve_minutes": self.curve_minutes,
        }


def sparkline(lecture: Lecture) -> str:
    """An SVG path by minute, with gaps left open; without a score, through the check-ins."""
    by_camera, steps, is_joined = lecture.mean_score is not None, [], False
    curve = lecture.digest["camera" if by_camera else "answers"]["curve"] if lecture.digest else []
    for minute, value in enumerate(curve):
        if value is not None:
            steps.append(
                f"L{minute} {100 - value:.0f}" if is_joined else f"M{minute} {100 - value:.0f}h0"
            )
        is_joined = value is not None or (is_joined and not by_camera)
    return "".join(steps)


def why_left_out(lecture: Lecture) -> str | None:
    if lecture.digest is None or lecture.ended_at is None:
        return "not summed up yet"
    if lecture.is_trial:
        return "trial run"
    return "too short to compare" if lecture.ended_at - lecture.started_at < SHORTEST_S else None


def read_term(db: Database, course_id: int, zone: tzinfo) -> Term:
    lectures = db.read(_with_digests, course_id)
    # Lectures from before digests were kept get theirs when they are first looked at.
    if older := [one for one in lectures if one.most_present is not None and not one.digest]:
        for lecture in older:
            db.write(sum_up, lecture.id)
        lectures = db.read(_with_digests, course_id)
    return Term(lectures, zone)


def _with_digests(session: Session, course_id: int) -> list[Lecture]:
    query = select(Lecture).filter_by(course_id=course_id).options(undefer(Lecture.digest))
    return list(session.scalars(query.order_by(Lecture.started_at)))


def _scale(lecture: Lecture) -> tuple[str, dict[str, float]]:
    return lecture.model, lecture.coefficients
