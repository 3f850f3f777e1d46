"""Writing a room's buckets and all else, without the room ever waiting for the database."""

import logging
from collections import deque
from itertools import islice

import gevent
from sqlalchemy.exc import SQLAlchemyError

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.scoring.buckets import Bucket
from readroom.scoring.fold import Revision

MOST_WAITING_BUCKETS = 720  # an hour
MOST_WAITING_NAMED_ROWS = 120_000  # ten minutes of a thousand; older buckets keep only the class
MOST_WAITING_REVISIONS = 50_000
BUCKETS_A_WRITE = 12
STANDBY_BUCKETS, STANDBY_REVISIONS = 24, 5000  # what an owner that dies may have left unwritten

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, db: Database, lecture: Lecture) -> None:
        self.is_failing = False
        self.buckets: deque[Bucket] = deque(maxlen=MOST_WAITING_BUCKETS)
        self.revisions: deque[Revision] = deque(maxlen=MOST_WAITING_REVISIONS)
        self._db, self._lecture = db, lecture
        self._writing: gevent.Greenlet[[], None] | None = None

    @property
    def is_done(self) -> bool:
        return not self.buckets and not self.revisions

    def write_soon(self) -> None:
        if not self.is_done and not self._writing:  # a greenlet is true while it runs
            self._writing = gevent.spawn(self._write)

    def write_now(self) -> None:
        if self._writing:
            self._writing.join()
        self.write_soon()
        if self._writing:
            self._writing.join()

    def stand_by(self) -> None:
        """Another process writes. Keep only what it might yet fail to."""
        while len(self.buckets) > STANDBY_BUCKETS:
            self.buckets.popleft()
        while len(self.revisions) > STANDBY_REVISIONS:
            self.revisions.popleft()

    def _write(self) -> None:
        while not self.is_done:
            buckets, revisions = list(islice(self.buckets, BUCKETS_A_WRITE)), list(self.revisions)
            self.revisions.clear()
            try:
                self._db.write(record.store, self._lecture, buckets, revisions)
            except SQLAlchemyError:
                if not self.is_failing:
                    log.exception("Lecture %d cannot be saved; retrying", self._lecture.id)
                self.is_failing = True
                self.revisions.extendleft(reversed(revisions))
                self._shed_names()
                return
            self.is_failing = False
            while buckets and self.buckets and self.buckets[0].start <= buckets[-1].start:
                self.buckets.popleft()

    def _shed_names(self) -> None:
        rows = 0
        for bucket in reversed(self.buckets):
            if (rows := rows + len(bucket.named)) > MOST_WAITING_NAMED_ROWS:
                bucket.named.clear()
