"""The instructor's socket: a lecture's history, then each second, and the instructor's buttons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import request
from flask_socketio import ConnectionRefusedError, SocketIO, emit, join_room
from sqlalchemy.exc import SQLAlchemyError

from readroom.accounts.access import current_sign_in, note
from readroom.audit import Action, Event
from readroom.bus import CourseChanged, SignedOut
from readroom.db.tables import User
from readroom.errors import Refused
from readroom.lectures.markers import set_marker
from readroom.lectures.messages import Message
from readroom.lectures.operations import lock, remove_learner, teaches
from readroom.live import dashboard
from readroom.live.pace import Pace
from readroom.live.requests import (
    DismissRequest,
    LockRequest,
    MarkRequest,
    RemoveRequest,
    parse,
    refusal,
)
from readroom.live.room import Room
from readroom.live.rooms import Rooms
from readroom.scoring.alerts import Cause
from readroom.scoring.check_ins import Asked
from readroom.scoring.fold import Dismissed
from readroom.scoring.markers import Marker
from readroom.site import Site

NAMESPACE = "/instructor"

Handler = Callable[[Room, Any], None]


class InstructorEvents:
    def __init__(self, sockets: SocketIO, site: Site, rooms: Rooms, pace: Pace) -> None:
        self._server, self._db, self._rooms, self._pace = sockets.server, site.db, rooms, pace
        self._watching: dict[str, tuple[Room, User]] = {}  # by socket
        sockets.on_event("connect", self._connect, NAMESPACE)
        self._server.on("disconnect", lambda sid, _: self._watching.pop(sid, None), NAMESPACE)
        handlers = {
            "check_in": _check_in,
            "mark": self._mark,
            "dismiss": _dismiss,
            "lock": self._lock,
            "remove": self._remove,
        }
        for event, handler in handlers.items():
            self._server.on(event, partial(self._answer, handler), NAMESPACE)
        rooms.on_second.append(partial(self._tell, "second", self._second))
        rooms.on_update.append(partial(self._tell, "update", dashboard.this_instant))
        rooms.on_end.append(lambda room: self._close(_audience(room)))
        site.bus.listen(CourseChanged, self._course_changed)
        site.bus.listen(SignedOut, lambda news: self._close(news.token_hash))

    def _connect(self, auth: object = None) -> None:
        lecture_id = auth.get("lecture") if isinstance(auth, dict) else None
        sign_in = current_sign_in()
        room = self._rooms.of_lecture(lecture_id) if isinstance(lecture_id, int) else None
        if not sign_in or not room or not teaches(sign_in.user, room.lecture):
            raise ConnectionRefusedError("This is not a running lecture of yours.")
        self._watching[request.sid] = room, sign_in.user  # type: ignore[attr-defined]
        if room.allows_cameras:
            note(Event(Action.VIEWED, "the live page", room.lecture.course_id, room.lecture.id))
        join_room(_audience(room))
        join_room(sign_in.token_hash)
        emit("second", self._second(room) | room.history())

    def _answer(self, handler: Handler, sid: str, data: object = None, *_: object) -> object:
        if sid not in self._watching:
            return None
        try:
            handler(self._watching[sid][0], data)
        except SQLAlchemyError:
            return refusal(Refused("failed", "That could not be saved. Try again."))
        except Refused as refused:
            return refusal(refused)
        return {"status": "done"}

    def _mark(self, room: Room, data: object) -> None:
        mark = parse(MarkRequest, data)
        marker = Marker(int(room.clock()), mark.kind, mark.label)
        self._db.write(set_marker, room.lecture.id, marker)

    def _lock(self, room: Room, data: object) -> None:
        self._db.write(lock, room.lecture.id, parse(LockRequest, data).on)

    def _remove(self, room: Room, data: object) -> None:
        key = parse(RemoveRequest, data).key
        if not (seats := room.fold.classroom.seats_of(key)):
            raise Refused("gone", "That learner is no longer here by name.")
        self._db.write(remove_learner, room.lecture.id, [key, *seats])

    def _course_changed(self, news: CourseChanged) -> None:
        """Someone may have been taken off its staff. The rooms have read it afresh by now."""
        for sid, (room, user) in list(self._watching.items()):
            if room.lecture.course_id == news.course_id and not teaches(user, room.lecture):
                self._server.disconnect(sid, NAMESPACE)

    def _tell(self, event: str, now: Callable[[Room], Message], room: Room, added: Message) -> None:
        if self._members(_audience(room)):
            self._server.emit(event, now(room) | added, _audience(room), namespace=NAMESPACE)

    def _second(self, room: Room) -> Message:
        return dashboard.this_second(room) | {"interval": round(self._pace.interval, 1)}

    def _close(self, group: str) -> None:
        for sid in self._members(group):
            self._server.disconnect(sid, NAMESPACE)

    def _members(self, group: str) -> list[str]:
        return [sid for sid, _ in self._server.manager.get_participants(NAMESPACE, group)]


def _check_in(room: Room, _data: object) -> None:
    if room.stretch.is_break:
        raise Refused("break", "End the break before you check in.")
    if not len(room.fold.classroom):
        raise Refused("empty", "There is nobody to ask yet.")
    room.log.append(Asked(room.clock()))


def _dismiss(room: Room, data: object) -> None:
    alert = parse(DismissRequest, data)
    room.log.append(Dismissed(room.clock(), Cause(alert.kind, alert.source)))


def _audience(room: Room) -> str:
    return f"lecture {room.lecture.id}"
