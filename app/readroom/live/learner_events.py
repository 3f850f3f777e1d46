"""The learners' socket. A learner hears of no other; docs/protocol.md lists the events.

Handlers are registered below Flask-SocketIO, so that a frame does not pay for a request context.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any
from wsgiref.types import WSGIEnvironment

import socketio

from readroom.accounts.operations import spent_since
from readroom.accounts.visits import VISIT_S
from readroom.bus import CourseChanged, LearnersErased, SignedOut
from readroom.courses.links import qr_code
from readroom.errors import Refused
from readroom.lectures.messages import Message
from readroom.live.door import Door, is_removed
from readroom.live.metrics import LEARNERS
from readroom.live.requests import AnswerRequest, JoinRequest, SignalRequest, parse, refusal
from readroom.live.room import Prompt, Room
from readroom.live.rooms import Rooms
from readroom.live.seating import Connection, Seating
from readroom.live.tokens import Tokens
from readroom.live.workers import Workers
from readroom.site import Site
from readroom.text import hashed

NAMESPACE = "/learner"
LONGEST_LINK = 1200
QR_CODE_COST_S = 10  # drawing one takes as long as dozens of frames


class LearnerEvents:
    def __init__(
        self,
        server: socketio.Server,
        site: Site,
        rooms: Rooms,
        workers: Workers,
        door: Door,
        tokens: Tokens,
    ) -> None:
        self._server, self._rooms, self._workers, self._door = server, rooms, workers, door
        self._db = site.db
        self._seating = Seating(
            site, workers, tokens, door.identities, lambda sid: self._emit("replaced", None, sid)
        )
        self._connections: dict[str, Connection] = {}
        self._prompts: dict[int, Prompt] = {}  # the last that each course was sent

        server.on("connect", self._connect, NAMESPACE)
        server.on("disconnect", self._disconnect, NAMESPACE)
        handlers: dict[str, Callable[[Connection, Any], Message | None]] = {
            "join": self._join,
            "frame": self._frame,
            "pause": lambda connection, _: connection.seated().pause(),
            "retake": lambda connection, _: connection.seated().retake(),
            "signal": lambda connection, data: connection.seated().signal(
                parse(SignalRequest, data)
            ),
            "answer": lambda connection, data: connection.seated().answer(
                parse(AnswerRequest, data)
            ),
            "qr_code": self._qr_code,
            "leave": lambda connection, _: self._seating.unseat(connection),
        }
        for event, handler in handlers.items():
            server.on(event, partial(self._answer, handler), NAMESPACE)
        server.on("*", lambda _event, sid, *_: self._answer(_unknown_event, sid), NAMESPACE)
        rooms.on_open.append(partial(self._tell_course, state="live"))
        rooms.on_cameras.append(partial(self._tell_course, state="live"))
        rooms.on_end.append(partial(self._tell_course, state="ended"))
        rooms.on_second.append(self._prompt)
        rooms.on_update.append(self._prompt)
        rooms.on_joined_elsewhere.append(self._seating.yield_to)
        rooms.on_roll_call.append(self._seating.call_roll)
        rooms.on_missed_news.append(self._check_everyone)
        site.bus.listen(CourseChanged, self._course_changed)
        site.bus.listen(SignedOut, self._signed_out)
        site.bus.listen(LearnersErased, self._erased)
        LEARNERS.set_function(lambda: len(self._connections))

    def _connect(self, sid: str, environ: WSGIEnvironment, auth: object) -> None:
        try:
            caller = self._door.answer(
                environ, auth.get("code") if isinstance(auth, dict) else None
            )
        except Refused as refused:
            why = {"code": refused.code}
            raise socketio.exceptions.ConnectionRefusedError(str(refused), why) from None
        self._connections[sid] = Connection(sid, caller)
        self._server.enter_room(sid, _audience(caller.course_id), NAMESPACE)
        room = self._rooms.of_course(caller.course_id)
        news = {
            "state": "live" if room else "waiting",
            "cameras": bool(room and room.allows_cameras),
        }
        self._emit("lecture", news, sid)

    def _disconnect(self, sid: str, _reason: object) -> None:
        if connection := self._connections.pop(sid, None):
            self._seating.unseat(connection)

    def _answer(
        self,
        handler: Callable[[Connection, Any], Message | None],
        sid: str,
        data: Any = None,
        *_: Any,
    ) -> Message | None:
        if not (connection := self._connections.get(sid)):
            return None
        try:
            return handler(connection, data) or {"status": "done"}
        except Refused as refused:
            return refusal(refused) | {"interval": self._workers.pace.scattered()}

    def _frame(self, connection: Connection, jpeg: object) -> Message:
        return connection.seated().read(jpeg, connection.frames)

    def _qr_code(self, connection: Connection, link: object) -> Message:
        """For carrying on from a phone. Over the socket, so that the link is in no proxy's log."""
        if not isinstance(link, str) or not link.isascii() or len(link) > LONGEST_LINK:
            raise Refused(
                "bad_request", f"A link is ASCII text of up to {LONGEST_LINK} characters."
            )
        connection.seated()
        if not connection.qr_codes.spend(time.monotonic(), QR_CODE_COST_S):
            raise Refused("too_fast", "Wait a moment before asking for another QR code.")
        return {"status": "done", "image": qr_code(link)}

    def _join(self, connection: Connection, data: object) -> Message:
        request = parse(JoinRequest, data)
        if not (room := self._rooms.of_course(connection.caller.course_id)):
            raise Refused("not_live", "The lecture has not started.")
        return self._seating.join(connection, request, room)

    def _course_changed(self, news: CourseChanged) -> None:
        own = [c for c in self._connections.values() if c.caller.course_id == news.course_id]
        shut_out = self._door.no_longer_admitted(news.course_id, {c.caller for c in own})
        room = self._rooms.of_course(news.course_id)
        for connection in own:
            is_gone = room and connection.seat and is_removed(room.lecture, *connection.seat.keys)
            if is_gone or connection.caller in shut_out:
                self._close(connection, "removed")

    def _signed_out(self, news: SignedOut) -> None:
        for connection in list(self._connections.values()):
            if (visit := connection.caller.visit) and visit.id == news.token_hash:
                self._close(connection, "signed_out")

    def _erased(self, news: LearnersErased) -> None:
        for connection in list(self._connections.values()):
            if connection.identity and connection.identity.key in news.keys:
                connection.identity = None
                if connection.seat and connection.seat.identity:
                    self._seating.unseat(connection)
                    self._emit("erased", None, connection.sid)

    def _check_everyone(self) -> None:
        connections = list(self._connections.values())
        for course_id in {connection.caller.course_id for connection in connections}:
            self._course_changed(CourseChanged(course_id))
        spent = self._db.read(spent_since, time.time() - VISIT_S)
        for connection in connections:
            visit, seat = connection.caller.visit, connection.seat
            if visit and hashed(visit.id) in spent:
                self._signed_out(SignedOut(visit.id))
            elif seat and (who := seat.identity):
                joined_at = seat.room.lecture.started_at + seat.joined.at
                if spent.get(hashed(who.key), 0) > joined_at:
                    self._erased(LearnersErased(frozenset([who.key])))

    def _close(self, connection: Connection, why: str) -> None:
        self._emit("closed", {"why": why}, connection.sid)
        self._server.disconnect(connection.sid, NAMESPACE)

    def _emit(self, event: str, data: object, to: str) -> None:
        self._server.emit(event, data, to, namespace=NAMESPACE)

    def _tell_course(self, room: Room, state: str) -> None:
        for connection in list(self._connections.values()):
            if connection.caller.course_id == room.lecture.course_id:
                self._seating.unseat(connection)
                connection.ticket = None
        self._prompts.pop(room.lecture.course_id, None)
        news = {"state": state, "cameras": room.allows_cameras}
        self._emit("lecture", news, _audience(room.lecture.course_id))

    def _prompt(self, room: Room, _added: Message) -> None:
        course_id, prompt = room.lecture.course_id, room.prompt()
        if prompt != self._prompts.get(course_id, Prompt()):
            self._prompts[course_id] = prompt
            self._emit("prompt", prompt._asdict(), _audience(course_id))


def _audience(course_id: int) -> str:
    return f"course {course_id}"


def _unknown_event(_connection: Connection, _data: object) -> Message:
    raise Refused("bad_request", "There is no such event.")
