"""Socket.IO as readroom uses it: WebSocket only, uncompressed, and with a cap on a message."""

import logging
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from engineio.async_drivers.gevent import WebSocketWSGI
from flask import Flask
from flask_socketio import SocketIO

# Well over a frame's limit, so that a large frame can be told why. Past this, the socket closes.
MOST_MESSAGE_BYTES = 4 * 1024 * 1024
READ_BYTES = 32 * 1024  # a whole frame in one read


class BoundedWebSocket(WebSocketWSGI):  # type: ignore[misc]
    """Engine.IO checks a message's size only once it has all of it; this stops it on the way."""

    def __call__(self, environ: WSGIEnvironment, start_response: Any) -> Any:
        # JPEG does not deflate, and a deflated message could unpack to any size.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        self.server_args |= {"max_message_size": MOST_MESSAGE_BYTES, "receive_bytes": READ_BYTES}
        return super().__call__(environ, start_response)


def open_sockets(app: Flask, public_url: str | None) -> SocketIO:
    def is_own_page(origin: str | None, environ: WSGIEnvironment) -> bool:
        return origin == public_url or urlsplit(origin or "").netloc == environ.get("HTTP_HOST")

    sockets = SocketIO(
        app,
        # Left to themselves, they print outside the JSON log.
        logger=logging.getLogger("socketio"),
        engineio_logger=logging.getLogger("engineio"),
        async_mode="gevent",
        transports=["websocket"],
        cors_allowed_origins=is_own_page,
        max_http_buffer_size=MOST_MESSAGE_BYTES,
        # A frame's handler waits for its reading, and a newer frame must be able to overtake it.
        async_handlers=True,
    )
    engine = sockets.server.eio
    engine._async = engine._async | {"websocket": BoundedWebSocket}
    return sockets
