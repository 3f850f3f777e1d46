"""Socket.IO as readroom uses it: WebSocket only, uncompressed, and each socket on a meter."""

import logging
import socket
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

import gevent
from engineio.async_drivers.gevent import WebSocketWSGI
from flask import Flask
from flask_socketio import SocketIO

from readroom.live.pace import Budget

# Well over a frame's limit, so that a large frame can be told why. Past this, the socket closes.
MOST_MESSAGE_BYTES = 4 * 1024 * 1024
MOST_TEXT_BYTES = 16 * 1024
READ_BYTES = 32 * 1024  # a whole frame in one read
# Each is a burst, and what a second adds to it.
BYTES, MESSAGES, PARSING_S = (MOST_MESSAGE_BYTES + 2**20, 2**20), (400, 40), (0.1, 0.01)
UNREAD_FOR_S = 15

# A plain `recv` allocates the most and gives back the rest, which riddles the heap with holes.
# All sockets can share this, as no greenlet yields between filling and copying it.
_scratch = memoryview(bytearray(READ_BYTES))


class MeteredSocket:
    """Cuts off a peer that sends too much, costs too much to parse, or never reads."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock, self._bytes, self._parsing = sock, Budget(*BYTES), Budget(*PARSING_S)
        self._parsing_since: float | None = None

    def recv(self, size: int) -> bytes:
        if self._parsing_since is not None:  # it comes back here once it has parsed the last read
            if not self._parsing.spend(time.thread_time() - self._parsing_since):
                self.cut_off()
                return b""
            gevent.sleep(0.001)  # a socket that is never empty would keep the loop to itself
        data = bytes(_scratch[: self._sock.recv_into(_scratch, size)])
        self._parsing_since = time.thread_time() if len(data) == size else None
        if not self._bytes.spend(len(data)):
            self.cut_off()
            return b""
        return data

    def sendall(self, data: bytes) -> None:
        with gevent.Timeout(UNREAD_FOR_S, False):
            return self._sock.sendall(data)
        self.cut_off()
        raise BrokenPipeError

    def cut_off(self) -> None:
        with suppress(OSError):
            self._sock.shutdown(socket.SHUT_RDWR)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._sock, name)


class BoundedWebSocket(WebSocketWSGI):  # type: ignore[misc]
    """Engine.IO checks a message's size only once it has all of it; this stops it on the way."""

    def __call__(self, environ: WSGIEnvironment, start_response: Any) -> Any:
        # JPEG does not deflate, and a deflated message could unpack to any size.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        self.server_args |= {"max_message_size": MOST_MESSAGE_BYTES, "receive_bytes": READ_BYTES}
        self._socket = environ["gunicorn.socket"] = MeteredSocket(environ["gunicorn.socket"])
        self._messages = Budget(*MESSAGES)
        return super().__call__(environ, start_response)

    def wait(self) -> str | bytes | None:
        """None ends the connection."""
        message: str | bytes | None = super().wait()
        # A text is an Engine.IO close, pong or message. Binary is a frame.
        is_odd = isinstance(message, str) and (
            len(message) > MOST_TEXT_BYTES or message[:1] not in ("1", "3", "4")
        )
        if is_odd or message == b"" or not self._messages.spend(1):
            self._socket.cut_off()
            return None
        return message


def open_sockets(app: Flask, public_url: str | None) -> SocketIO:
    def is_own_page(origin: str | None, environ: WSGIEnvironment) -> bool:
        return origin == public_url or urlsplit(origin or "").netloc == environ.get("HTTP_HOST")

    # Left to themselves, they print outside the JSON log, and warn of what any client sends.
    log = logging.getLogger("socketio")
    log.setLevel(logging.ERROR)
    sockets = SocketIO(
        app,
        logger=log,
        engineio_logger=log,
        async_mode="gevent",
        transports=["websocket"],
        cors_allowed_origins=is_own_page,
        max_http_buffer_size=MOST_MESSAGE_BYTES,
        # A frame's handler waits for its reading, and a newer frame must be able to overtake it.
        async_handlers=True,
    )
    engine = sockets.server.eio
    engine._async = engine._async | {"websocket": BoundedWebSocket}
    dispatch = engine.handlers["message"]

    def dispatch_or_drop(eio_sid: str, message: object) -> None:
        try:
            dispatch(eio_sid, message)
        except (ValueError, TypeError, LookupError, RecursionError):  # not a Socket.IO packet
            engine.sockets[eio_sid].close(wait=False)

    engine.on("message", dispatch_or_drop)
    return sockets
