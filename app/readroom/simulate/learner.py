"""A learner without a browser: recorded frames, through a real Socket.IO connection."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import socketio

from readroom.live.learner_events import NAMESPACE
from readroom.scoring.classroom import Choice
from readroom.simulate import camera

ANSWER_TIMEOUT_S = 5


class ReplayedLearner:
    def __init__(self, name: str, frames: Sequence[bytes]) -> None:
        self._name = name
        self._frames = camera.replay(frames)
        self._tokens: dict[str, str] = {}
        self._socket = socketio.AsyncClient(reconnection=False, handle_sigint=False)

    async def connect(self, url: str, code: str) -> None:
        await self._socket.connect(
            url,
            auth={"code": code},
            transports=["websocket"],
            namespaces=[NAMESPACE],
            wait_timeout=30,
        )

    async def join(self) -> bool:
        """With the tokens of any earlier time, as a page does."""
        request = {"choice": Choice.BY_NAME, "name": self._name} | self._tokens
        return bool((await self._ask("join", request))["status"] == "joined")

    async def send_frame(self) -> dict[str, Any]:
        return await self._ask("frame", next(self._frames))

    async def attend(self) -> None:
        """Send frames at the server's pace, to whichever lecture is running, until cancelled."""
        while True:
            answer = await self.send_frame()
            if answer.get("code") == "not_joined":
                await self.join()
            await asyncio.sleep(answer["interval"])

    async def disconnect(self) -> None:
        await self._socket.disconnect()

    async def _ask(self, event: str, data: object) -> dict[str, Any]:
        with suppress(socketio.exceptions.SocketIOError):
            answer = dict(await self._socket.call(event, data, NAMESPACE, ANSWER_TIMEOUT_S))
            self._tokens |= {key: answer[key] for key in ("ticket", "identity") if key in answer}
            return answer
        return {"status": "lost", "interval": 1}
