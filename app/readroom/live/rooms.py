"""The rooms that this process owns: opened and closed as the bus says, and ticked each second."""

import logging
from collections.abc import Callable, Iterator

import gevent
from sqlalchemy.exc import SQLAlchemyError

from readroom.bus import CourseChanged, LectureEnded, LectureStarted, MarkersChanged
from readroom.db.tables import Lecture
from readroom.lectures import operations, record, summaries
from readroom.lectures.messages import Message
from readroom.live.room import Room
from readroom.scoring.fold import Marked
from readroom.site import Site

RETRY_S = 5
GATHER_S = 0.15  # a class answering at once makes a few updates, not hundreds

log = logging.getLogger(__name__)


class Rooms:
    def __init__(self, site: Site) -> None:
        self.on_open: list[Callable[[Room], None]] = []
        self.on_second: list[Callable[[Room, Message], None]] = []
        self.on_update: list[Callable[[Room, Message], None]] = []  # between two seconds
        self.on_cameras: list[Callable[[Room], None]] = []
        self.on_end: list[Callable[[Room], None]] = []
        self._site, self._db = site, site.db
        self._by_course: dict[int, Room] = {}
        self._clocks: dict[Room, gevent.Greenlet[[Room], None]] = {}
        site.bus.listen(LectureStarted, self._started)
        site.bus.listen(LectureEnded, self._ended)
        site.bus.listen(MarkersChanged, self._markers_changed)
        site.bus.listen(CourseChanged, self._course_changed)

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
                self._db.write(summaries.sum_up, lecture.id)

    def close(self) -> None:
        """Write what is held. The lectures stay running, for the next owner."""
        for room in self:
            self._release(room)
            room.recorder.write_now()

    def _started(self, news: LectureStarted) -> None:
        if lecture := self._db.read(operations.find_lecture, news.lecture_id):
            self._open(lecture)

    def _open(self, lecture: Lecture) -> None:
        room = Room(self._db, lecture)
        room.allows_cameras = self._allows_cameras(lecture)
        self._by_course[lecture.course_id] = room
        self._clocks[room] = gevent.spawn(self._keep_time, room)
        for listener in self.on_open:
            listener(room)

    def _allows_cameras(self, lecture: Lecture) -> bool:
        return lecture.cameras and lecture.course.cameras and self._site.allows_cameras()

    def _course_changed(self, news: CourseChanged) -> None:
        """Turning the cameras off cannot wait for the next lecture."""
        room = self.of_course(news.course_id)
        lecture = room and self._db.read(operations.find_lecture, room.lecture.id)
        if not (room and lecture):
            return
        room.lecture = lecture
        if (allows := self._allows_cameras(lecture)) != room.allows_cameras:
            room.allows_cameras = allows
            for listener in self.on_cameras:
                listener(room)

    def _markers_changed(self, news: MarkersChanged) -> None:
        if room := self.of_lecture(news.lecture_id):
            markers = self._db.read(record.read_markers, news.lecture_id)
            room.log.append(Marked(room.clock(), list(markers.values())))

    def _keep_time(self, room: Room) -> None:
        done = int(room.clock())
        while True:
            if room.log.is_urgent.wait(1.001 - room.clock() % 1):
                gevent.sleep(GATHER_S)
            at = int(room.clock())
            try:
                if at <= done:  # also when the system clock was set back
                    added = room.catch_up()
                    for listener in self.on_update:
                        listener(room, added)
                    continue
                done = at
                if room.is_forgotten(at):
                    self._db.write(operations.end_lecture, room.lecture.id, room.attended_s)
                    return
                added = room.tick(at)
                for listener in self.on_second:
                    listener(room, added)
            except Exception:  # one bad second must not stop the lecture
                log.exception("Lecture %d missed a second", room.lecture.id)
            finally:
                room.recorder.write_soon()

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
        room.close()

    def _sum_up(self, room: Room) -> None:
        room.recorder.write_now()
        try:
            if room.recorder.is_done:
                self._db.write(summaries.sum_up, room.lecture.id)
                return
        except SQLAlchemyError:
            log.exception("Lecture %d cannot be summed up yet", room.lecture.id)
        gevent.spawn_later(RETRY_S, self._sum_up, room)
