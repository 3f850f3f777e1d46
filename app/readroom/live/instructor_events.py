"""The instructor's socket: a lecture's history on connecting, and then each second."""

from flask_socketio import ConnectionRefusedError, SocketIO, emit, join_room

from readroom.accounts.access import current_sign_in
from readroom.bus import Bus, SignedOut
from readroom.lectures.operations import teaches
from readroom.live.pace import Pace
from readroom.live.room import Message, Room
from readroom.live.rooms import Rooms

NAMESPACE = "/instructor"


class InstructorEvents:
    def __init__(self, sockets: SocketIO, bus: Bus, rooms: Rooms, pace: Pace) -> None:
        self._server, self._rooms, self._pace = sockets.server, rooms, pace
        sockets.on_event("connect", self._connect, NAMESPACE)
        rooms.on_second.append(self._second)
        rooms.on_end.append(self._end)
        bus.listen(SignedOut, self._sign_out)

    def _connect(self, auth: object = None) -> None:
        lecture_id = auth.get("lecture") if isinstance(auth, dict) else None
        sign_in = current_sign_in()
        room = self._rooms.of_lecture(lecture_id) if isinstance(lecture_id, int) else None
        if not sign_in or not room or not teaches(sign_in.user, room.lecture):
            raise ConnectionRefusedError("This is not a running lecture of yours.")
        join_room(_audience(room))
        join_room(sign_in.token_hash)
        emit("second", self._message(room, room.history()))

    def _second(self, room: Room, added: Message) -> None:
        if self._members(_audience(room)):
            self._server.emit(
                "second", self._message(room, added), to=_audience(room), namespace=NAMESPACE
            )

    def _message(self, room: Room, record: Message) -> Message:
        return room.now() | record | {"interval": round(self._pace.interval, 1)}

    def _end(self, room: Room) -> None:
        self._close(_audience(room))

    def _sign_out(self, news: SignedOut) -> None:
        self._close(news.token_hash)

    def _close(self, group: str) -> None:
        for sid in self._members(group):
            self._server.disconnect(sid, NAMESPACE)

    def _members(self, group: str) -> list[str]:
        return [sid for sid, _ in self._server.manager.get_participants(NAMESPACE, group)]


def _audience(room: Room) -> str:
    return f"lecture {room.lecture.id}"
