"""Writing a room's buckets and all else, without the room ever waiting for the database."""

import logging
from collections import deque

import gevent
from sqlalchemy.exc import SQLAlchemyError

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.lectures import record
from readroom.scoring.buckets import Bucket
from readroom.scoring.fold import Revision

MOST_WAITING_BUCKETS = 720  # an hour

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, db: Database, lecture: Lecture) -> None:
        self.is_failing = False
        self.buckets: deque[Bucket] = deque(maxlen=MOST_WAITING_BUCKETS)
        self.revisions: list[Revision] = []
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

    def _write(self) -> None:
        buckets, revisions = list(self.buckets), list(self.revisions)
        try:
            self._db.write(record.store, self._lecture, buckets, revisions)
        except SQLAlchemyError:
            if not self.is_failing:
                log.exception("Lecture %d cannot be saved, and will be retried", self._lecture.id)
            self.is_failing = True
            return
        self.is_failing = False
        del self.revisions[: len(revisions)]
        while buckets and self.buckets and self.buckets[0].start <= buckets[-1].start:
            self.buckets.popleft()
