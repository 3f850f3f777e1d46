"""A broken learner's page: it sends as fast as it can, never reads, and keeps coming back."""

import asyncio
import json
from contextlib import suppress
from itertools import cycle

import aiohttp

from readroom.live.learner_events import NAMESPACE

FRAME_FOLLOWS = f'451-{NAMESPACE},1["frame",{{"_placeholder":true,"num":0}}]'
HUGE_BYTES = 3_000_000
RETRY_S = 0.5  # a page's shortest wait before it reconnects


class Flooder:
    def __init__(self, url: str, code: str) -> None:
        self.cut_offs = 0
        self._url, self._code = url, code

    async def flood(self, frame: bytes) -> None:
        """With real frames, huge ones and nonsense by turns, until cancelled."""
        floods: list[list[str | bytes]] = [
            [FRAME_FOLLOWS, frame],
            [FRAME_FOLLOWS, bytes(HUGE_BYTES)],
            ["42" + "[" * 9000],
        ]
        async with aiohttp.ClientSession() as session:
            for messages in cycle(floods):
                with suppress(ConnectionError):
                    await self._repeat(session, messages)
                self.cut_offs += 1
                await asyncio.sleep(RETRY_S)

    async def _repeat(self, session: aiohttp.ClientSession, messages: list[str | bytes]) -> None:
        url = f"{self._url}/socket.io/?EIO=4&transport=websocket"
        async with session.ws_connect(url) as socket:
            await socket.send_str(f"40{NAMESPACE},{json.dumps({'code': self._code})}")
            await asyncio.sleep(0.1)
            await socket.send_str(f'42{NAMESPACE},["join",{{"choice":"total"}}]')
            for message in cycle(messages):
                await (
                    socket.send_str(message)
                    if isinstance(message, str)
                    else socket.send_bytes(message)
                )
                await asyncio.sleep(0)
