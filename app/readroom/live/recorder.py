"""Writing a room's buckets and all else, without the room ever waiting for the database."""

import logging
import math
import time
from collections import deque
from itertools import islice

import gevent
from sqlalchemy.exc import SQLAlchemyError

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.scoring.alerts import Alert
from readroom.scoring.buckets import Bucket
from readroom.scoring.fold import Revision

MOST_WAITING_BUCKETS = 720  # an hour
MOST_WAITING_NAMED_ROWS = 120_000  # ten minutes of a thousand; older buckets keep only the class
MOST_WAITING_REVISIONS = 50_000
BUCKETS_A_WRITE = 12
STANDBY_BUCKETS, STANDBY_REVISIONS = 24, 5000  # what an owner that dies may have left unwritten
HUNG_S = 8  # a database that has frozen reports no error

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, db: Database, lecture: Lecture) -> None:
        self.buckets: deque[Bucket] = deque(maxlen=MOST_WAITING_BUCKETS)
        self.revisions: deque[Revision] = deque(maxlen=MOST_WAITING_REVISIONS)
        self._db, self._lecture = db, lecture
        self._writing: gevent.Greenlet[[float], None] | None = None
        self._has_failed, self._write_began = False, 0.0

    @property
    def is_failing(self) -> bool:
        is_hung = bool(self._writing) and time.monotonic() - self._write_began > HUNG_S
        return self._has_failed or is_hung

    @property
    def is_done(self) -> bool:
        return not self.buckets and not self.revisions

    def write_soon(self, before: float = math.inf) -> None:
        """Every revision, and the buckets that start `before`."""
        if self.is_failing:
            self._shed_names()
        if not self.is_done and not self._writing:  # a greenlet is true while it runs
            self._write_began = time.monotonic()
            self._writing = gevent.spawn(self._write, before)

    def write_now(self) -> None:
        if self._writing:
            self._writing.join()
        self.write_soon()
        if self._writing:
            self._writing.join()

    def stand_by(self, is_unsaved: bool) -> None:
        """Another process writes. Keep only what it might yet fail to, and leave it the alerts."""
        kept = [revision for revision in self.revisions if not isinstance(revision, Alert)]
        self.revisions.clear()
        self.revisions.extend(kept if is_unsaved else kept[-STANDBY_REVISIONS:])
        if is_unsaved:
            self._shed_names()
        while not is_unsaved and len(self.buckets) > STANDBY_BUCKETS:
            self.buckets.popleft()

    def _write(self, before: float) -> None:
        while True:
            buckets = [b for b in islice(self.buckets, BUCKETS_A_WRITE) if b.start < before]
            if not (revisions := list(self.revisions)) and not buckets:
                return
            self.revisions.clear()
            self._write_began = time.monotonic()
            try:
                self._db.write(record.store, self._lecture, buckets, revisions)
            except SQLAlchemyError:
                if not self._has_failed:
                    log.exception("Lecture %d cannot be saved; retrying", self._lecture.id)
                self._has_failed = True
                self.revisions.extendleft(reversed(revisions))
                return
            self._has_failed = False
            while buckets and self.buckets and self.buckets[0].start <= buckets[-1].start:
                self.buckets.popleft()

    def _shed_names(self) -> None:
        rows = 0
        for bucket in reversed(self.buckets):
            if (rows := rows + len(bucket.named)) > MOST_WAITING_NAMED_ROWS:
                bucket.named.clear()
