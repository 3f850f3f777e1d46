"""A room: the one owner of a running lecture's totals, alerts and writes."""

import time
from dataclasses import asdict
from typing import Any

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.live.log import LectureLog
from readroom.live.recorder import Recorder
from readroom.scoring.alerts import Alert, ThresholdRule, has_coverage
from readroom.scoring.buckets import BUCKET_S, bucket_start, fill_bucket
from readroom.scoring.classroom import Classroom, ClassSecond, Figures, Identity
from readroom.scoring.direction import Direction, Word
from readroom.scoring.index import Coefficients, for_page

FORGOTTEN_EMPTY_S = 3 * 60 * 60
LONGEST_LECTURE_S = 16 * 60 * 60

Message = dict[str, Any]


class Room:
    def __init__(self, db: Database, lecture: Lecture) -> None:
        """Carries on from what is stored, so a restarted server is simply the next owner."""
        self.lecture = lecture
        self.coefficients = Coefficients(**lecture.coefficients)
        self.log = LectureLog()
        self.recorder = Recorder(db, lecture)
        self._timeline = db.read(record.read_timeline, lecture.id)
        alerts = db.read(record.read_alerts, lecture.id)
        self._alerts: dict[int, Alert] = {alert.raised_at: alert for alert in alerts}
        self._rule = ThresholdRule(lecture.threshold, alerts[-1] if alerts else None)
        self._classroom = Classroom(self.coefficients)
        self._direction = Direction()
        self._word: Word | None = None
        self._open_bucket: list[ClassSecond] = []
        self.latest = self._classroom.second(-1)

    def clock(self) -> float:
        return time.time() - self.lecture.started_at

    @property
    def attended_s(self) -> int:
        """Until when somebody was present."""
        return self._timeline[-1].start + BUCKET_S if self._timeline else 0

    def is_forgotten(self, at: float) -> bool:
        """Left running, it would take next week's learners in on this week's consent."""
        return at - self.attended_s > FORGOTTEN_EMPTY_S or at > LONGEST_LECTURE_S

    def tick(self, at: int) -> Message:
        """Fold the log into the second `at`. Returns what that added to `history`."""
        points, alerts = len(self._timeline), []
        if self._open_bucket and bucket_start(at) != bucket_start(self._open_bucket[0].at):
            self.close_bucket()  # the server stalled past its end
        for entry in self.log.drain():
            self._classroom.apply(entry)
        second = self.latest = self._classroom.second(at)
        figures, score = second.figures, self.coefficients.score

        self._word = self._direction.step(score(figures.shown) if figures else None)
        measured = score(figures.measured) if figures else None
        if alert := self._rule.step(at, measured, second.read, second.present):
            self._alerts[alert.raised_at] = alert
            self.recorder.alerts.append(alert)
            alerts.append(asdict(alert))
        self._open_bucket.append(second)
        if (at + 1) % BUCKET_S == 0:
            self.close_bucket()
        self.recorder.write_soon()
        return {"points": self._timeline[points:], "alerts": alerts}

    def close_bucket(self) -> None:
        seconds, self._open_bucket = self._open_bucket, []
        if not any(second.present for second in seconds):
            return
        bucket = fill_bucket(seconds)
        # The last owner may have stored the start of this bucket as it stopped.
        if not self._timeline or bucket.start > self._timeline[-1].start:
            self._timeline.append(record.as_point(bucket, self.coefficients))
            self.recorder.buckets.append(bucket)

    def history(self) -> Message:
        return {"points": self._timeline, "alerts": list(map(asdict, self._alerts.values()))}

    def now(self) -> Message:
        """The latest second, as the instructor sees it."""
        second = self.latest
        named = sorted(second.named.items(), key=lambda row: _table_order(row[0]))
        return {
            "at": max(second.at, 0),
            "figures": self._shown(second.figures),
            "direction": self._word,
            "read": second.read,
            "present": second.present,
            "covered": has_coverage(second.read, second.present),
            "more_needed": second.more_needed,
            "named": [(who.name, int(who.simulated), self._shown(own)) for who, own in named],
            "unsaved": self.recorder.is_failing,
        }

    def _shown(self, figures: Figures | None) -> list[int] | None:
        return for_page(figures.shown, self.coefficients) if figures else None


def _table_order(who: Identity) -> tuple[bool, str, str]:
    """Real people first, then by name; never by score."""
    return who.simulated, who.name.casefold(), who.key
