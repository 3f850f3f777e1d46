"""The instructor's socket: a lecture's history, then each second, and the instructor's buttons."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from flask import request
from flask_socketio import ConnectionRefusedError, SocketIO, emit
from sqlalchemy.exc import SQLAlchemyError

from readroom.accounts.access import current_sign_in, note
from readroom.accounts.operations import is_signed_in
from readroom.audit import Action, Event
from readroom.bus import CourseChanged, SignedOut
from readroom.db.tables import SignIn
from readroom.errors import Refused
from readroom.lectures.markers import set_marker
from readroom.lectures.messages import Message
from readroom.lectures.operations import lock, remove_learner, teaches
from readroom.live.dashboard import NamesWanted, this_instant, this_second
from readroom.live.door import DATABASE_AWAY
from readroom.live.pace import Pace
from readroom.live.requests import (
    DismissRequest,
    LockRequest,
    MarkRequest,
    NamesRequest,
    RemoveRequest,
    parse,
    refusal,
)
from readroom.live.room import Room
from readroom.live.rooms import Rooms
from readroom.logs import log_event
from readroom.scoring.alerts import Cause
from readroom.scoring.check_ins import Asked
from readroom.scoring.fold import Dismissed
from readroom.scoring.markers import Marker
from readroom.site import Site
from readroom.text import one_line

NAMESPACE = "/instructor"


@dataclass
class Watcher:
    room: Room
    sign_in: SignIn
    names: NamesWanted = field(default_factory=NamesWanted)


Handler = Callable[[Watcher, Any], None]

log = logging.getLogger(__name__)


class InstructorEvents:
    def __init__(self, sockets: SocketIO, site: Site, rooms: Rooms, pace: Pace) -> None:
        self._server, self._db, self._rooms, self._pace = sockets.server, site.db, rooms, pace
        self._watchers: dict[str, Watcher] = {}  # by socket
        sockets.on_event("connect", self._connect, NAMESPACE)
        self._server.on("disconnect", lambda sid, _: self._watchers.pop(sid, None), NAMESPACE)
        handlers = {
            "check_in": _check_in,
            "mark": self._mark,
            "dismiss": _dismiss,
            "lock": self._lock,
            "remove": self._remove,
            "names": _turn_names,
        }
        for event, handler in handlers.items():
            self._server.on(event, partial(self._answer, handler), NAMESPACE)
        rooms.on_second.append(partial(self._tell, "second", self._second))
        rooms.on_update.append(partial(self._tell, "update", lambda one: this_instant(one.room)))
        rooms.on_end.append(lambda room: self._close(lambda one: one.room is room))
        rooms.on_missed_news.append(self._check_everyone)
        site.bus.listen(CourseChanged, self._course_changed)
        site.bus.listen(SignedOut, self._signed_out)

    def _connect(self, auth: object = None) -> None:
        lecture_id = auth.get("lecture") if isinstance(auth, dict) else None
        room = self._rooms.of_lecture(lecture_id) if isinstance(lecture_id, int) else None
        try:
            sign_in = current_sign_in()
        except SQLAlchemyError:
            raise ConnectionRefusedError(DATABASE_AWAY, {"code": "try_again"}) from None
        if not sign_in or not room or not teaches(sign_in.user, room.lecture):
            raise ConnectionRefusedError("This is not a running lecture of yours.")
        try:
            if room.allows_cameras:
                note(Event(Action.VIEWED, "the live page", room.lecture.course_id, room.lecture.id))
        except SQLAlchemyError:  # a full disk must not blind the instructor
            log_event(log, "viewed the live page", user=sign_in.user_id, lecture=room.lecture.id)
        watcher = self._watchers[request.sid] = Watcher(room, sign_in)  # type: ignore[attr-defined]
        emit("second", self._second(watcher) | room.history())

    def _answer(self, handler: Handler, sid: str, data: object = None, *_: object) -> object:
        if sid not in self._watchers:
            return None
        try:
            handler(self._watchers[sid], data)
        except SQLAlchemyError:
            return refusal(Refused("failed", "That could not be saved. Try again."))
        except Refused as refused:
            return refusal(refused)
        return {"status": "done"}

    def _mark(self, watcher: Watcher, data: object) -> None:
        mark, room = parse(MarkRequest, data), watcher.room
        self._db.write(
            set_marker, room.lecture.id, Marker(int(room.clock()), mark.kind, mark.label)
        )

    def _lock(self, watcher: Watcher, data: object) -> None:
        self._db.write(lock, watcher.room.lecture.id, parse(LockRequest, data).on)

    def _remove(self, watcher: Watcher, data: object) -> None:
        key = parse(RemoveRequest, data).key
        if not (seats := watcher.room.fold.classroom.seats_of(key)):
            raise Refused("gone", "That learner is no longer here by name.")
        self._db.write(remove_learner, watcher.room.lecture.id, [key, *seats])

    def _course_changed(self, _news: CourseChanged) -> None:
        """Someone may have been taken off its staff. The rooms have read it afresh by now."""
        self._close(lambda one: not teaches(one.sign_in.user, one.room.lecture))

    def _signed_out(self, news: SignedOut) -> None:
        self._close(lambda one: one.sign_in.token_hash == news.token_hash)

    def _check_everyone(self) -> None:
        self._close(
            lambda one: (
                not teaches(one.sign_in.user, one.room.lecture)
                or not self._db.read(is_signed_in, one.sign_in.token_hash)
            )
        )

    def _tell(
        self, event: str, now: Callable[[Watcher], Message], room: Room, added: Message
    ) -> None:
        for sid, watcher in list(self._watchers.items()):
            if watcher.room is room:
                self._server.emit(event, now(watcher) | added, sid, namespace=NAMESPACE)

    def _second(self, watcher: Watcher) -> Message:
        server = {"interval": round(self._pace.interval, 1), "cut_off": self._rooms.is_cut_off}
        return this_second(watcher.room, watcher.names) | server

    def _close(self, is_one: Callable[[Watcher], bool]) -> None:
        for sid, watcher in list(self._watchers.items()):
            if is_one(watcher):
                self._server.disconnect(sid, NAMESPACE)


def _check_in(watcher: Watcher, _data: object) -> None:
    if (room := watcher.room).stretch.is_break:
        raise Refused("break", "End the break before you check in.")
    if not len(room.fold.classroom):
        raise Refused("empty", "There is nobody to ask yet.")
    room.log.append(Asked(room.clock()))


def _dismiss(watcher: Watcher, data: object) -> None:
    alert = parse(DismissRequest, data)
    watcher.room.log.append(Dismissed(watcher.room.clock(), Cause(alert.kind, alert.source)))


def _turn_names(watcher: Watcher, data: object) -> None:
    wanted = parse(NamesRequest, data)
    watcher.names = NamesWanted(wanted.page, one_line(wanted.search))
