"""Storing the last of a room that has closed, and summing its lecture up, however long it takes."""

import logging
from collections.abc import Callable
from contextlib import suppress

import gevent
from sqlalchemy.exc import NoResultFound, SQLAlchemyError

from readroom.db.database import Database
from readroom.lectures import operations, summaries
from readroom.live.room import Room

RETRY_S = 5
OWNERS_TURN_S = 3  # to sum up an ended lecture, before another process does

log = logging.getLogger(__name__)


class Endings:
    def __init__(self, db: Database, is_cut_off: Callable[[], bool]) -> None:
        self._db, self._is_cut_off = db, is_cut_off
        self._unwritten: set[Room] = set()

    def __contains__(self, lecture_id: int) -> bool:
        return any(room.lecture.id == lecture_id for room in self._unwritten)

    def take(self, room: Room, is_owner: bool) -> None:
        self._unwritten.add(room)
        if is_owner:
            self._sum_up(room)
        else:
            gevent.spawn_later(OWNERS_TURN_S, self._stand_in, room)

    def close(self, running: list[Room]) -> None:
        """A last try, as the process stops."""
        for room in [*running, *self._unwritten]:
            room.recorder.write_now()
            if not room.recorder.is_done:
                log.error("Lecture %d has figures that could not be saved", room.lecture.id)

    def _stand_in(self, room: Room) -> None:
        """For an owner that died as the lecture ended, or that has not heard all that we have."""
        with suppress(SQLAlchemyError):
            lecture = self._db.read(operations.find_lecture, room.lecture.id)
            if not lecture or (lecture.most_present is not None and not self._is_cut_off()):
                self._unwritten.discard(room)
                return
        self._sum_up(room)

    def _sum_up(self, room: Room) -> None:
        room.recorder.write_now()
        try:
            if room.recorder.is_done:
                self._unwritten.discard(room)
                with suppress(NoResultFound):  # deleted meanwhile
                    self._db.write(summaries.sum_up, room.lecture.id)
                return
        except SQLAlchemyError:
            log.exception("Lecture %d cannot be summed up yet", room.lecture.id)
        gevent.spawn_later(RETRY_S, self._sum_up, room)
