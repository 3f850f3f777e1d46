"""A room for each running lecture: opened and closed as the bus says, and ticked each second."""

import logging
from collections.abc import Callable, Iterator
from functools import partial

import gevent
from gevent.event import Event
from sqlalchemy.exc import SQLAlchemyError

from readroom.bus import CourseChanged, LectureEnded, LectureStarted, MarkersChanged
from readroom.db.tables import Lecture
from readroom.lectures import operations, record, summaries
from readroom.lectures.messages import Message
from readroom.live.cluster import Cluster, Item
from readroom.live.endings import RETRY_S, Endings
from readroom.live.log import Tick
from readroom.live.room import Room
from readroom.scoring.classroom import Joined
from readroom.scoring.fold import Marked
from readroom.site import Site

POLL_S = 2  # without Redis, news comes by way of the database
OWNERS_LEAD_S = 15  # over a process that writes because it cannot hear the owner
GATHER_S = 0.15  # a class answering at once makes a few updates, not hundreds

log = logging.getLogger(__name__)


class Rooms:
    def __init__(self, site: Site) -> None:
        self.on_open: list[Callable[[Room], None]] = []
        self.on_second: list[Callable[[Room, Message], None]] = []
        self.on_update: list[Callable[[Room, Message], None]] = []  # between two seconds
        self.on_cameras: list[Callable[[Room], None]] = []
        self.on_end: list[Callable[[Room], None]] = []
        self.on_joined_elsewhere: list[Callable[[Joined], None]] = []
        self.on_roll_call: list[Callable[[], None]] = []  # another process must learn who is here
        self.on_missed_news: list[Callable[[], None]] = []  # ask the database who may stay
        self._site, self._db = site, site.db
        self._by_id: dict[int, Room] = {}
        self._by_course: dict[int, Room] = {}
        self._loops: dict[Room, list[gevent.Greenlet[[Room], None]]] = {}
        url, secret_key = site.settings.redis_url, site.settings.kept_secret_key()
        self._cluster = Cluster(url, secret_key) if url else None
        self._endings = Endings(site.db, lambda: self.is_cut_off)
        self._catching_up = gevent.Greenlet(self._keep_catching_up)
        self._is_stale = Event()
        site.bus.listen(LectureStarted, lambda news: self._refresh(news.lecture_id))
        site.bus.listen(LectureEnded, lambda news: self._ended(news.lecture_id))
        site.bus.listen(
            MarkersChanged, lambda news: self._read_markers(news.lecture_id), only_here=True
        )
        site.bus.listen(CourseChanged, self._course_changed)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._by_id.values()))

    @property
    def is_cut_off(self) -> bool:
        return bool(self._cluster and self._cluster.is_away)

    def of_course(self, course_id: int) -> Room | None:
        return self._by_course.get(course_id)

    def of_lecture(self, lecture_id: int) -> Room | None:
        return self._by_id.get(lecture_id)

    def resume(self) -> None:
        self._catch_up()
        if cluster := self._cluster:
            cluster.on_item, cluster.on_stranger = self._take, self._meet_stranger
            self._site.bus.forward = cluster.announce
            cluster.start()
            self._catching_up.start()

    def close(self) -> None:
        """Write what is held. The lectures stay running, for the next owner."""
        self._catching_up.kill()
        for room in (running := list(self)):
            self._release(room)
        self._endings.close(running if self._is_owner or self.is_cut_off else [])
        if self._cluster:
            self._cluster.close()

    @property
    def _is_owner(self) -> bool:
        return not self._cluster or self._cluster.is_owner

    def _take(self, item: Item) -> None:
        lecture_id, entry = item
        if lecture_id is None:
            gevent.spawn(self._site.bus.hear, entry)  # listeners wait for the database
        elif room := self._by_id.get(lecture_id):
            room.log.receive(entry)  # type: ignore[arg-type]
            if isinstance(entry, Joined) and entry.host != room.host:
                for listener in self.on_joined_elsewhere:
                    listener(entry)
            elif isinstance(entry, Tick) and room.host not in entry.hosts:
                self._call_roll()  # we were too slow, and our learners have been given up

    def _meet_stranger(self) -> None:
        self._call_roll()
        self._is_stale.set()

    def _call_roll(self) -> None:
        for room in self:
            room.recap_soon()
        for listener in self.on_roll_call:
            listener()

    def _keep_catching_up(self) -> None:
        while True:
            if not self._is_stale.wait(POLL_S) and not self.is_cut_off:
                continue
            self._is_stale.clear()
            try:
                self._catch_up()
                for listener in self.on_missed_news if self.is_cut_off else ():
                    listener()
            except SQLAlchemyError:
                self._is_stale.set()
                gevent.sleep(RETRY_S)

    def _catch_up(self) -> None:
        """With the database, for news that this process was not there to hear."""
        unfinished = self._db.read(operations.unfinished_lectures)
        for lecture_id in {*self._by_id, *(lecture.id for lecture in unfinished)}:
            self._refresh(lecture_id)
            self._read_markers(lecture_id, is_news=False)

    def _refresh(self, lecture_id: int) -> None:
        lecture = self._db.read(operations.find_lecture, lecture_id)
        room = self._by_id.get(lecture_id)
        if lecture is None or lecture.ended_at is not None:
            self._ended(lecture_id)
            is_held = room or lecture_id in self._endings
            if lecture and not is_held and lecture.most_present is None and self._is_owner:
                self._db.write(summaries.sum_up, lecture_id)
            return
        allows = lecture.cameras and lecture.course.cameras and self._site.allows_cameras()
        if room is None:
            self._open(lecture, allows)
            return
        room.lecture = lecture
        if allows != room.allows_cameras:  # turning them off cannot wait for the next lecture
            room.allows_cameras = allows
            for listener in self.on_cameras:
                listener(room)

    def _open(self, lecture: Lecture, allows_cameras: bool) -> None:
        room = Room(self._db, lecture, self._cluster.host if self._cluster else "")
        if lecture.id in self._by_id:  # opened while this one was being read
            return
        room.allows_cameras = allows_cameras
        if self._cluster:
            room.log.append = partial(self._cluster.send, lecture.id)
            self._cluster.ask_for_roll_call()
        self._by_id[lecture.id] = self._by_course[lecture.course_id] = room
        self._loops[room] = [gevent.spawn(loop, room) for loop in (self._keep_time, self._follow)]
        for listener in self.on_open:
            listener(room)

    def _course_changed(self, news: CourseChanged) -> None:
        if room := self.of_course(news.course_id):
            self._refresh(room.lecture.id)

    def _read_markers(self, lecture_id: int, is_news: bool = True) -> None:
        if room := self.of_lecture(lecture_id):
            at = room.clock()  # before the read, so that a slow one cannot undo a later one
            markers = list(self._db.read(record.read_markers, lecture_id).values())
            if is_news or markers != room.fold.markers:
                room.log.append(Marked(at, markers))

    def _keep_time(self, room: Room) -> None:
        was_owner = not self._cluster
        while True:
            gevent.sleep(1.001 - room.clock() % 1)
            at, hosts = int(room.clock()), self._cluster.hosts if self._cluster else [room.host]
            try:
                if self._is_owner and not was_owner:
                    room.take_over()
                was_owner = self._is_owner
                if was_owner and room.is_forgotten(at):
                    self._db.write(operations.end_lecture, room.lecture.id, room.attended_s)
                    return
            except SQLAlchemyError:  # the lecture goes on without the database
                was_owner = self._is_owner
            if self._is_owner or self.is_cut_off:
                owner = room.host if self._is_owner else "nobody"
                room.log.append(Tick(at, owner, hosts, room.recorder.is_failing))

    def _follow(self, room: Room) -> None:
        while room.log.is_urgent.wait():
            if not room.log.has_tick:
                gevent.sleep(GATHER_S)
            try:
                before, added = room.latest, room.advance()
                for listener in self.on_update if room.latest is before else self.on_second:
                    listener(room, added)
            except Exception:  # one bad second must not stop the lecture
                log.exception("Lecture %d missed a second", room.lecture.id)
            if self._is_owner:
                room.recorder.write_soon()
                continue
            room.recorder.stand_by(room.is_unsaved)
            if self.is_cut_off:  # there may be no owner, and it cannot know of our check-ins
                room.recorder.write_soon(before=room.latest.at - OWNERS_LEAD_S)

    def _ended(self, lecture_id: int) -> None:
        if room := self.of_lecture(lecture_id):
            self._release(room)
            self._endings.take(room, self._is_owner)
            for listener in self.on_end:
                listener(room)

    def _release(self, room: Room) -> None:
        del self._by_id[room.lecture.id]
        if self._by_course.get(room.lecture.course_id) is room:
            del self._by_course[room.lecture.course_id]
        gevent.killall([loop for loop in self._loops.pop(room) if loop is not gevent.getcurrent()])
        room.close()
        if not self._is_owner:
            room.recorder.stand_by(room.is_unsaved)
