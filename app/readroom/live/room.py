"""A room: a running lecture, as this process has folded it."""

import time
from typing import NamedTuple

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.lectures.messages import Message, chart_data
from readroom.live.log import LectureLog, Tick
from readroom.live.recorder import Recorder
from readroom.scoring.agreement import Sums
from readroom.scoring.alerts import Alert, Sensitivity
from readroom.scoring.buckets import BUCKET_S, bucket_start, fill_bucket
from readroom.scoring.check_ins import Asked, CheckIn
from readroom.scoring.classroom import ClassSecond
from readroom.scoring.direction import Direction, Word
from readroom.scoring.fold import Decided, Fold, Past, Rules
from readroom.scoring.index import Coefficients
from readroom.scoring.markers import Stretch
from readroom.scoring.summary import Point, without_breaks

FORGOTTEN_EMPTY_S = 3 * 60 * 60
LONGEST_LECTURE_S = 16 * 60 * 60


class Prompt(NamedTuple):
    """What every learner's page should be showing."""

    on_break: bool = False
    check_in: int | None = None
    topic: str | None = None  # for the timeline that their browser keeps
    may_look_away: bool = False  # likewise


class Room:
    def __init__(self, db: Database, lecture: Lecture, host: str = "") -> None:
        """Carries on from what is stored. `host` names this process among several."""
        self._db, self.host = db, host
        self.lecture, self.allows_cameras = lecture, lecture.cameras
        self.coefficients = Coefficients(**lecture.coefficients)
        self.log = LectureLog()
        self.recorder = Recorder(db, lecture)
        self._timeline = db.read(record.read_timeline, lecture.id)
        self.fold = Fold(_rules(lecture), _past(db, lecture, self._timeline))
        self.fold.alerts.is_judge = not host
        self.latest = self.fold.classroom.second(-1)
        self.direction: Word | None = None
        self._direction = Direction()
        self._is_unsaved_elsewhere = self._owes_recap = False
        self._open_bucket: list[ClassSecond] = []
        self._told_points, self._told_markers = len(self._timeline), self.fold.markers
        self._told_stretches = self.fold.stretches

    def clock(self) -> float:
        return time.time() - self.lecture.started_at

    @property
    def is_unsaved(self) -> bool:
        return self.recorder.is_failing if self.fold.alerts.is_judge else self._is_unsaved_elsewhere

    @property
    def stretch(self) -> Stretch:
        return self.fold.stretches[-1]  # no marker lies ahead

    @property
    def attended_s(self) -> int:
        """Until when somebody was present."""
        return self._timeline[-1].start + BUCKET_S if self._timeline else 0

    def is_forgotten(self, at: float) -> bool:
        """Left running, it would take next week's learners in on this week's consent."""
        return at - self.attended_s > FORGOTTEN_EMPTY_S or at > LONGEST_LECTURE_S

    def tick(self, at: int) -> Message:
        """For a room by itself, with no clock: end the second `at`, and advance."""
        self.log.receive(Tick(at))
        return self.advance()

    def advance(self) -> Message:
        """Fold all that the log holds. Returns what that added to `history`."""
        self._apply_log()
        if self._owes_recap:
            self._owes_recap = False
            for entry in self.fold.recap(self.clock()):
                self.log.append(entry)
        return self._take_news()

    def take_over(self) -> None:
        """The last owner may have stored an alert and not told of it, or the other way round."""
        self.recorder.revisions.extend(self.fold.alerts.all.values())
        for alert in self._db.read(record.read_alerts, self.lecture.id):
            self.fold.alerts.adopt(alert)

    def recap_soon(self) -> None:
        """For a process that has just begun to follow; once what the log holds is folded."""
        self._owes_recap = True
        self.log.is_urgent.set()

    def close(self) -> None:
        self._apply_log()
        self._close_bucket()
        self.fold.close_check_in(self.latest.at)
        self.recorder.revisions.extend(self.fold.take_revisions())

    def history(self) -> Message:
        fold = self.fold
        points = without_breaks(self._timeline, fold.stretches)
        return chart_data(points, fold.alerts.all.values(), fold.check_ins, fold.markers)

    def prompt(self) -> Prompt:
        asking, now = self.fold.asking, self.stretch
        check_in = asking.at if asking else None
        return Prompt(now.is_break, check_in, now.topic, now.suspends_camera_alerts)

    def for_learner(self, seat: str) -> Message:
        """What a page that has just joined, or joined again, must catch up on."""
        asking = self.fold.asking
        return self.prompt()._asdict() | {
            "started_at": self.lecture.started_at,
            "at": round(self.clock(), 1),
            "answered": bool(asking and seat in asking.answers),
            "signals": self.fold.signals.seconds_left(seat, self.clock()),
        }

    def _apply_log(self) -> None:
        for entry in self.log.drain():
            if not isinstance(entry, Tick):
                self.fold.apply(entry)
            elif entry.at > self.latest.at:  # not when a clock was set back, or owners overlap
                self._end_second(entry)

    def _end_second(self, tick: Tick) -> None:
        at, fold = tick.at, self.fold
        if self._open_bucket and bucket_start(at) != bucket_start(self._open_bucket[0].at):
            self._close_bucket()  # the owner stalled past its end
        fold.alerts.is_judge = tick.owner == self.host
        self._is_unsaved_elsewhere = tick.is_unsaved and tick.owner != self.host
        if self.host:
            fold.classroom.keep_only(tick.hosts)
        second = self.latest = fold.second(at)
        shown = second.figures and self.coefficients.score(second.figures.shown) - second.turnover
        self.direction = self._direction.step(shown)
        self._open_bucket.append(second)
        if (at + 1) % BUCKET_S == 0:
            self._close_bucket()
        if fold.alerts.is_judge and fold.is_time_to_ask and not self.stretch.is_break:
            self.log.append(Asked(at))

    def _close_bucket(self) -> None:
        seconds, self._open_bucket = self._open_bucket, []
        if not any(second.present for second in seconds):
            return
        bucket = fill_bucket(seconds)
        # The last owner may have stored the start of this bucket as it stopped.
        if not self._timeline or bucket.start > self._timeline[-1].start:
            self._timeline.append(record.as_point(bucket, self.coefficients))
            self.recorder.buckets.append(bucket)

    def _take_news(self) -> Message:
        fold = self.fold
        revisions = fold.take_revisions()
        self.recorder.revisions.extend(revisions)
        alerts = [revision for revision in revisions if isinstance(revision, Alert)]
        if alerts and self.host and fold.alerts.is_judge:
            self.log.append(Decided(alerts))

        points = without_breaks(self._timeline[self._told_points :], fold.stretches)
        is_marked = fold.markers is not self._told_markers
        if is_marked:  # an edited break changes points that the page already has
            told = self._timeline[: self._told_points]
            before, after = (
                without_breaks(told, s) for s in (self._told_stretches, fold.stretches)
            )
            points[:0] = [new for old, new in zip(before, after, strict=True) if new != old]
        self._told_points, self._told_markers = len(self._timeline), fold.markers
        self._told_stretches = fold.stretches
        return chart_data(
            points,
            alerts,
            [revision for revision in revisions if isinstance(revision, CheckIn)],
            fold.markers if is_marked else None,
        )


def _rules(lecture: Lecture) -> Rules:
    return Rules(
        Coefficients(**lecture.coefficients),
        lecture.threshold,
        Sensitivity(lecture.sensitivity),
        lecture.check_in_minutes,
        seed=f"{lecture.started_at}",
    )


def _past(db: Database, lecture: Lecture, timeline: list[Point]) -> Past:
    return Past(
        list(db.read(record.read_markers, lecture.id).values()),
        db.read(record.read_alerts, lecture.id),
        db.read(record.read_check_ins, lecture.id),
        Sums(**(lecture.agreement or {})),
        timeline[-1].turnover if timeline else 0,
    )
