"""The learners' socket. A learner hears of no other learner; docs/protocol.md lists them.

Handlers are registered below Flask-SocketIO, so that a frame does not pay for a request context.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import socketio

from readroom.courses.links import qr_code
from readroom.courses.operations import find_by_code
from readroom.errors import Refused
from readroom.lectures.messages import Message
from readroom.live.pace import Allowance
from readroom.live.requests import AnswerRequest, JoinRequest, SignalRequest, parse, refusal
from readroom.live.room import Prompt, Room
from readroom.live.rooms import Rooms
from readroom.live.seat import Seat
from readroom.live.tokens import Ticket, Tokens, new_key
from readroom.live.workers import Workers
from readroom.region import WHY_NO_CAMERA
from readroom.scoring.classroom import Choice, Identity
from readroom.site import Site
from readroom.text import one_line

NAMESPACE = "/learner"
LONGEST_NAME = 60
LONGEST_LINK = 1200
FRAME_BURST = 4
QR_CODE_BURST, QR_CODE_COST_S = 3, 10  # drawing one takes as long as dozens of frames
EVENT_BURST, EVENT_COST_S = 200, 0.05  # past this, refusals included, the sender is cut off


@dataclass(slots=True)
class Connection:
    sid: str
    course_id: int
    seat: Seat | None = None
    identity: Identity | None = None  # outlasts a change of choice, so one socket is one learner
    ticket: Ticket | None = None  # likewise, so that leaving and joining gives no second vote
    frames: Allowance = field(default_factory=lambda: Allowance(FRAME_BURST))
    qr_codes: Allowance = field(default_factory=lambda: Allowance(QR_CODE_BURST))
    events: Allowance = field(default_factory=lambda: Allowance(EVENT_BURST))

    def seated(self) -> Seat:
        if self.seat is None:
            raise Refused("not_joined", "Join a running lecture first.")
        return self.seat


class LearnerEvents:
    def __init__(
        self, server: socketio.Server, site: Site, rooms: Rooms, workers: Workers, tokens: Tokens
    ) -> None:
        self._server, self._site, self._rooms = server, site, rooms
        self._workers, self._tokens = workers, tokens
        self._connections: dict[str, Connection] = {}
        self._holders: dict[str, Connection] = {}  # by seat and by identity key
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
            "leave": lambda connection, _: self._unseat(connection),
        }
        for event, handler in handlers.items():
            server.on(event, partial(self._answer, handler), NAMESPACE)
        server.on("*", lambda _event, sid, *_: self._answer(_unknown_event, sid), NAMESPACE)
        rooms.on_open.append(partial(self._tell_course, state="live"))
        rooms.on_cameras.append(partial(self._tell_course, state="live"))
        rooms.on_end.append(partial(self._tell_course, state="ended"))
        rooms.on_second.append(self._prompt)
        rooms.on_update.append(self._prompt)

    def _connect(self, sid: str, _environ: object, auth: object) -> None:
        code = auth.get("code") if isinstance(auth, dict) else None
        course = self._site.db.read(find_by_code, code[:40]) if isinstance(code, str) else None
        if course is None:
            raise socketio.exceptions.ConnectionRefusedError("No course has this code.")
        self._connections[sid] = Connection(sid, course.id)
        self._server.enter_room(sid, _audience(course.id), NAMESPACE)
        room = self._rooms.of_course(course.id)
        news = {
            "state": "live" if room else "waiting",
            "cameras": bool(room and room.allows_cameras),
        }
        self._server.emit("lecture", news, to=sid, namespace=NAMESPACE)

    def _disconnect(self, sid: str, _reason: object) -> None:
        if connection := self._connections.pop(sid, None):
            self._unseat(connection)

    def _answer(
        self,
        handler: Callable[[Connection, Any], Message | None],
        sid: str,
        data: Any = None,
        *_: Any,
    ) -> Message | None:
        if not (connection := self._connections.get(sid)):
            return None
        if not connection.events.spend(time.monotonic(), EVENT_COST_S):
            self._disconnect(sid, "flooding")
            self._server.eio.disconnect(self._server.manager.eio_sid_from_sid(sid, NAMESPACE) or "")
            return None
        try:
            return handler(connection, data) or {"status": "done"}
        except Refused as refused:
            return refusal(refused) | {"interval": self._workers.pace.interval}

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
        if not (room := self._rooms.of_course(connection.course_id)):
            raise Refused("not_live", "The lecture has not started.")
        ticket = self._ticket(connection, request, room)
        identity = (
            self._identity(connection, request, room) if ticket.choice == Choice.BY_NAME else None
        )

        self._unseat(connection)
        seat = self._take_seat(connection, room, ticket, identity)
        return {
            "status": "joined",
            "choice": ticket.choice,
            "checked": ticket.resting is not None,
            "ticket": seat.token(),
            "identity": identity and self._tokens.write_identity(identity, room.lecture),
            **room.for_learner(ticket.seat),
        }

    def _ticket(self, connection: Connection, request: JoinRequest, room: Room) -> Ticket:
        held = (
            connection.seat.ticket
            if connection.seat
            else self._tokens.read_ticket(request.ticket, room.lecture) or connection.ticket
        )
        choice = request.choice or (held.choice if held else None)
        if choice is None:
            raise Refused("choose", "Choose what to share in this lecture.")
        if choice != Choice.NO_CAMERA and not room.allows_cameras:
            why = "This lecture runs without cameras."
            raise Refused("no_camera", why if self._site.allows_cameras() else WHY_NO_CAMERA)
        return replace(held, choice=choice) if held else Ticket(new_key(), choice, None)

    def _identity(self, connection: Connection, request: JoinRequest, room: Room) -> Identity:
        known = connection.identity or self._tokens.read_identity(request.identity, room.lecture)
        name = one_line((request.name or "")[: 10 * LONGEST_NAME]) or (known.name if known else "")
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refused(
                "name", f"To share by name, give a name of up to {LONGEST_NAME} characters."
            )
        # Another name is another person, as on a family's computer, and must not inherit a history.
        is_same = known and known.name.casefold() == name.casefold()
        connection.identity = known if known and is_same else Identity(new_key(), name)
        return connection.identity

    def _take_seat(
        self, connection: Connection, room: Room, ticket: Ticket, identity: Identity | None
    ) -> Seat:
        """A reload, a reconnect or a second tab is the same learner: the newest connection wins."""
        for key in _keys(ticket, identity):
            if other := self._holders.get(key):
                self._unseat(other)
                self._server.emit("replaced", to=other.sid, namespace=NAMESPACE)
            self._holders[key] = connection
        connection.seat = Seat(room, ticket, identity, self._tokens, self._workers)
        return connection.seat

    def _unseat(self, connection: Connection) -> None:
        seat, connection.seat = connection.seat, None
        if seat:
            seat.leave()
            connection.ticket = replace(seat.ticket, resting=None)
            for key in _keys(seat.ticket, seat.identity):
                del self._holders[key]

    def _tell_course(self, room: Room, state: str) -> None:
        for connection in list(self._connections.values()):
            if connection.course_id == room.lecture.course_id:
                self._unseat(connection)
                connection.ticket = None
        self._prompts.pop(room.lecture.course_id, None)
        news = {"state": state, "cameras": room.allows_cameras}
        self._server.emit("lecture", news, _audience(room.lecture.course_id), namespace=NAMESPACE)

    def _prompt(self, room: Room, _added: Message) -> None:
        course_id, prompt = room.lecture.course_id, room.prompt()
        if prompt != self._prompts.get(course_id, Prompt()):
            self._prompts[course_id] = prompt
            self._server.emit("prompt", prompt._asdict(), _audience(course_id), namespace=NAMESPACE)


def _audience(course_id: int) -> str:
    return f"course {course_id}"


def _keys(ticket: Ticket, identity: Identity | None) -> list[str]:
    return [ticket.seat, identity.key] if identity else [ticket.seat]


def _unknown_event(_connection: Connection, _data: object) -> Message:
    raise Refused("bad_request", "There is no such event.")
