"""The rooms that this process owns: opened and closed as the bus says, and ticked each second."""

import logging
from collections.abc import Callable, Iterator

import gevent
from sqlalchemy.exc import SQLAlchemyError

from readroom.bus import LectureEnded, LectureStarted
from readroom.db.tables import Lecture
from readroom.lectures import operations, record
from readroom.live.room import Message, Room
from readroom.site import Site

RETRY_S = 5

log = logging.getLogger(__name__)


class Rooms:
    def __init__(self, site: Site) -> None:
        self.on_open: list[Callable[[Room], None]] = []
        self.on_second: list[Callable[[Room, Message], None]] = []
        self.on_end: list[Callable[[Room], None]] = []
        self._db = site.db
        self._by_course: dict[int, Room] = {}
        self._clocks: dict[Room, gevent.Greenlet[[Room], None]] = {}
        site.bus.listen(LectureStarted, self._started)
        site.bus.listen(LectureEnded, self._ended)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._by_course.values()))

    def of_course(self, course_id: int) -> Room | None:
        return self._by_course.get(course_id)

    def of_lecture(self, lecture_id: int) -> Room | None:
        return next((room for room in self if room.lecture.id == lecture_id), None)

    def resume(self) -> None:
        for lecture in self._db.read(operations.unfinished_lectures):
            if lecture.ended_at is None:
                self._open(lecture)
            else:
                self._db.write(record.sum_up, lecture.id)

    def close(self) -> None:
        """Write what is held. The lectures stay running, for the next owner."""
        for room in self:
            self._release(room)
            room.recorder.write_now()

    def _started(self, news: LectureStarted) -> None:
        if lecture := self._db.read(operations.find_lecture, news.lecture_id):
            self._open(lecture)

    def _open(self, lecture: Lecture) -> None:
        room = self._by_course[lecture.course_id] = Room(self._db, lecture)
        self._clocks[room] = gevent.spawn(self._keep_time, room)
        for listener in self.on_open:
            listener(room)

    def _keep_time(self, room: Room) -> None:
        while True:
            gevent.sleep(1.001 - room.clock() % 1)
            if (at := int(room.clock())) <= room.latest.at:
                continue  # the system clock was set back
            try:
                if room.is_forgotten(at):
                    self._db.write(operations.end_lecture, room.lecture.id, room.attended_s)
                    return
                added = room.tick(at)
                for listener in self.on_second:
                    listener(room, added)
            except Exception:  # one bad second must not stop the lecture
                log.exception("Lecture %d missed a second", room.lecture.id)

    def _ended(self, news: LectureEnded) -> None:
        if room := self.of_lecture(news.lecture_id):
            self._release(room)
            self._sum_up(room)
            for listener in self.on_end:
                listener(room)

    def _release(self, room: Room) -> None:
        del self._by_course[room.lecture.course_id]
        if (clock := self._clocks.pop(room)) is not gevent.getcurrent():
            clock.kill()
        room.close_bucket()

    def _sum_up(self, room: Room) -> None:
        room.recorder.write_now()
        try:
            if room.recorder.is_done:
                self._db.write(record.sum_up, room.lecture.id)
                return
        except SQLAlchemyError as error:
            log.error("Lecture %d cannot be summed up yet: %s", room.lecture.id, error)
        gevent.spawn_later(RETRY_S, self._sum_up, room)
