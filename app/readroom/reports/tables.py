"""The tables of an export. Each gives its rows for one lecture, so only one is ever in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

import numpy as np

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures.record import read_attendances
from readroom.lectures.summaries import unpack
from readroom.lectures.taught import Taught, read_taught
from readroom.lectures.wording import describe_alert
from readroom.reports.sentences import describe_moment
from readroom.reports.transcripts import read_cues, shaded
from readroom.scoring.check_ins import ANSWERS
from readroom.scoring.signals import SignalCounts
from readroom.vision.reading import TOP_LEVEL, States

Cell = str | int | float | datetime | None
Row = Sequence[Cell]

PERCENTS = tuple(f"{state}_percent" for state in States._fields)
COMMON = ("lecture_id", "lecture", "simulated")


@dataclass(frozen=True)
class Source:
    db: Database
    taught: Taught
    zone: tzinfo

    def instant(self, at: float) -> datetime:
        return datetime.fromtimestamp(int(self.taught.lecture.started_at + at), self.zone)


@dataclass(frozen=True)
class Table:
    name: str
    own_columns: Sequence[str]
    own_rows: Callable[[Source], Iterable[Row]]
    is_personal: bool = False  # names, or what people said: for the instructor alone
    is_long: bool = False  # only in the export of one lecture

    @property
    def columns(self) -> tuple[str, ...]:
        return (*COMMON, *self.own_columns)

    def rows(self, db: Database, lectures: Iterable[Lecture], zone: tzinfo) -> Iterator[Row]:
        for lecture in lectures:
            common = (lecture.id, lecture.title, lecture.course.simulated)
            for row in self.own_rows(Source(db, db.read(read_taught, lecture), zone)):
                yield (*common, *row)


def _rounded(value: float | None, digits: int = 1) -> float | None:
    return None if value is None or value != value else round(value, digits)


def _percents(levels: Iterable[float | None] | None) -> list[float | None]:
    known = [None] * len(PERCENTS) if levels is None else levels
    return [None if level is None else _rounded(100 * level / TOP_LEVEL) for level in known]


def _lectures(source: Source) -> Iterator[Row]:
    taught = source.taught
    lecture, summary = taught.lecture, taught.summary
    yield (
        lecture.course.title, source.instant(0), str(source.zone), taught.length, lecture.is_trial,
        lecture.cameras, summary.most_present, summary.typically_present, summary.typically_read,
        _rounded(taught.mean_score), *_percents(summary.states), _rounded(taught.mean_answer, 2),
        lecture.threshold, lecture.model, *(lecture.coefficients[s] for s in States._fields),
    )  # fmt: skip


def _timeline(source: Source) -> Iterator[Row]:
    zone = str(source.zone)
    for point in source.taught.timeline:
        levels = (point.boredom, point.engagement, point.confusion, point.frustration)
        yield (
            point.start, source.instant(point.start), zone, point.present, point.read, point.score,
            _rounded(point.margin), *_percents(levels),
            point.lost, point.slower, point.faster, point.got_it,
        )  # fmt: skip


def _moments(source: Source) -> Iterator[Row]:
    for rank, moment in enumerate(source.taught.moments, start=1):
        sizes = (_rounded(moment.before), _rounded(moment.during))
        yield rank, moment.kind, moment.start, moment.end, *sizes, describe_moment(moment)


def _sections(source: Source) -> Iterator[Row]:
    for kind, own in (("topic", source.taught.topics), ("activity", source.taught.activities)):
        for section in own:
            summary = section.summary
            yield (
                kind, str(section.name), section.start, section.seconds, summary.typically_present,
                summary.typically_read, _rounded(section.score), *_percents(summary.states),
                _rounded(section.mean_answer, 2), *section.most_said,
            )  # fmt: skip


def _markers(source: Source) -> Iterator[Row]:
    return ((marker.at, str(marker.kind), marker.label) for marker in source.taught.markers)


def _alerts(source: Source) -> Iterator[Row]:
    for alert in source.taught.alerts:
        yield (
            str(alert.kind), str(alert.source), alert.since, alert.raised_at, alert.recovered_at,
            alert.affected, alert.read, alert.present,
            describe_alert(alert, source.taught.lecture.threshold, is_past=True),
        )  # fmt: skip


def _check_ins(source: Source) -> Iterator[Row]:
    for one in source.taught.check_ins:
        counts: Row = one.counts or [None] * len(ANSWERS)
        yield one.at, one.present, one.answers, _rounded(one.mean, 2), *counts


def _learners(source: Source) -> Iterator[Row]:
    length = source.taught.length
    for own in source.db.read(read_attendances, source.taught.lecture.id):
        seconds = (min(own.present_s, length), min(own.read_s, length))
        yield own.learner.name, *seconds, _rounded(own.mean_score)


def _learner_minutes(source: Source) -> Iterator[Row]:
    for own in source.db.read(read_attendances, source.taught.lecture.id):
        rows = unpack(own.timeline, source.taught)
        rows = rows[np.isfinite(rows[:, 1])].astype(float)
        minutes, firsts, counts = np.unique(rows[:, 0] // 60, return_index=True, return_counts=True)
        means = np.add.reduceat(rows[:, 1:], firsts) / counts[:, None] if len(rows) else rows
        for minute, (score, *levels) in zip(minutes.tolist(), means.tolist(), strict=True):
            yield own.learner.name, 60 * int(minute), _rounded(score), *_percents(levels)


def _transcript(source: Source) -> Iterator[Row]:
    for _, cue, score, *_ in shaded(
        source.db.read(read_cues, source.taught.lecture), source.taught
    ):
        yield round(cue.start, 3), round(cue.end, 3), cue.speaker, cue.text, _rounded(score)


def _named(columns: str, *more: str) -> tuple[str, ...]:
    return (*columns.split(), *more)


TABLES = (
    Table(
        "lectures",
        _named(
            "course started time_zone length_s trial_run cameras most_present typically_present "
            "typically_read score",
            *PERCENTS,
            *_named(
                "mean_answer threshold model", *(f"{state}_weight" for state in States._fields)
            ),
        ),
        _lectures,
    ),
    Table(
        "timeline",
        _named(
            "start_s time time_zone present read score margin", *PERCENTS, *SignalCounts._fields
        ),
        _timeline,
    ),
    Table("moments", _named("rank kind start_s end_s before during description"), _moments),
    Table(
        "sections",
        _named(
            "kind name start_s length_s typically_present typically_read score",
            *PERCENTS,
            *_named("mean_answer", *(f"most_{signal}" for signal in SignalCounts._fields)),
        ),
        _sections,
    ),
    Table("markers", _named("at_s kind label"), _markers),
    Table(
        "alerts",
        _named("kind source since_s raised_s recovered_s affected read present description"),
        _alerts,
    ),
    Table(
        "check_ins",
        _named("at_s present answers mean_answer", *(f"answered_{answer}" for answer in ANSWERS)),
        _check_ins,
    ),
    Table("learners", _named("name present_s read_s score"), _learners, is_personal=True),
    Table("learner_minutes", _named("name start_s score", *PERCENTS), _learner_minutes, True, True),
    Table("transcript", _named("start_s end_s speaker text score"), _transcript, True, True),
)


def tables_for(is_course: bool, with_personal: bool) -> list[Table]:
    return [
        t for t in TABLES if (with_personal or not t.is_personal) and not (is_course and t.is_long)
    ]
