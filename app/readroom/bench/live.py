"""`readroom bench live`: a real server under a class of real Socket.IO connections."""

import asyncio
import json
import random
import time
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import aiohttp
import numpy as np
import psutil
import socketio

from readroom.gunicorn_config import raise_open_file_limit
from readroom.serving import calm_the_collector
from readroom.simulate.demo_app import code_of
from readroom.simulate.demo_server import DemoServer, demo_server
from readroom.simulate.flooder import Flooder
from readroom.simulate.learner import ReplayedLearner
from readroom.simulate.webcams import Webcams

CONNECTING_AT_ONCE = 50
REPLACED_A_MINUTE = 0.05  # of the class
PAGE_EVERY_S = 2
RETRY_S = (0.5, 1.5)  # a page's first wait before it reconnects

Figures = dict[str, float | None]


def bench_live(
    learners: int, seconds: int, faces: Path | None, lectures: int, flooders: int
) -> Figures:
    raise_open_file_limit()
    webcams = Webcams(faces, learners)
    calm_the_collector()  # or the clients' pauses would count against the server
    with demo_server(port=0, classmates=0, lectures=lectures) as server:
        broken = [Flooder(server.url, code_of(0)) for _ in range(flooders)]
        return asyncio.run(Run(server, webcams, learners, lectures, broken).measure(seconds))


@dataclass
class Run:
    server: DemoServer
    webcams: Webcams
    size: int
    lectures: int
    flooders: list[Flooder]
    learners: list[ReplayedLearner] = field(default_factory=list)
    heard_bytes: int = 0  # by the first lecture's instructor
    page_waits: list[float] = field(default_factory=list)
    memory: list[int] = field(default_factory=list)

    async def measure(self, seconds: int) -> Figures:
        master = psutil.Process(self.server.process.pid)
        processes = [master, *master.children()]
        self.learners = [
            ReplayedLearner(f"Learner {n}", self.webcams.of(n)) for n in range(self.size)
        ]
        door = asyncio.Semaphore(CONNECTING_AT_ONCE)

        async def enter(chair: int) -> None:
            async with door:
                await self._enter(self.learners[chair], chair)

        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
            instructors = [await self._instructor(browser, n + 1) for n in range(self.lectures)]
            try:
                await asyncio.gather(*map(enter, range(self.size)))
                beside = asyncio.gather(
                    self._replace(),
                    self._load_pages(browser, processes),
                    *(one.flood(self.webcams.of(0)[0]) for one in self.flooders),
                )
                cpu_before, start, self.heard_bytes = _cpu_s(processes), time.monotonic(), 0
                by_chair = await asyncio.gather(
                    *(self._send(n, start, seconds) for n in range(self.size))
                )
                cpu_s, heard = (
                    _cpu_s(processes) - cpu_before,
                    self.heard_bytes / (time.monotonic() - start),
                )
                self.memory.append(_rss(processes))
                beside.cancel()
                with suppress(asyncio.CancelledError):
                    await beside
                reconnect_s = await self._reconnect_all()
            finally:
                await asyncio.gather(*(one.disconnect() for one in [*self.learners, *instructors]))
        waits, quarter = np.concatenate(by_chair), max(len(self.memory) // 4, 1)
        grown = np.median(self.memory[-quarter:]) - np.median(
            self.memory[quarter:][:quarter] or self.memory
        )
        return {
            "learners": self.size,
            "frames_due": self.size * seconds,
            "frames_scored": len(waits),
            "p95_ms": round(1000 * float(np.percentile(waits, 95)), 1) if len(waits) else None,
            "server_cpu_ms_per_frame": round(1000 * cpu_s / len(waits), 3) if len(waits) else None,
            "server_rss_mb": round(max(self.memory) / 2**20),
            "server_rss_growth_mb": round(float(grown) / 2**20, 1),  # last quarter less the second
            "fewest_frames_of_a_learner": min(map(len, by_chair)),
            "most_frames_of_a_learner": max(map(len, by_chair)),
            "instructor_kb_per_s": round(heard / 1000, 1),
            "slowest_page_ms": round(1000 * max(self.page_waits, default=0)),
            "all_reconnected_s": round(reconnect_s, 1),
            "flooders_cut_off": sum(one.cut_offs for one in self.flooders),
        }

    async def _enter(self, learner: ReplayedLearner, chair: int) -> None:
        while True:
            with suppress(socketio.exceptions.ConnectionError):
                await learner.connect(self.server.url, code_of(chair % self.lectures))
                if await learner.join():
                    return
            await learner.disconnect()
            await asyncio.sleep(random.uniform(*RETRY_S))

    async def _instructor(
        self, browser: aiohttp.ClientSession, lecture: int
    ) -> socketio.AsyncClient:
        async with browser.get(f"{self.server.url}/lectures/{lecture}") as page:
            await page.read()
        client = socketio.AsyncClient(reconnection=False, handle_sigint=False, http_session=browser)

        def hear(event: str, data: object) -> None:
            self.heard_bytes += len(json.dumps([event, data], separators=(",", ":"))) * (
                lecture == 1
            )

        client.on("*", hear, "/instructor")
        cookies = "; ".join(f"{cookie.key}={cookie.value}" for cookie in browser.cookie_jar)
        auth = {"lecture": lecture}
        await client.connect(
            self.server.url, {"Cookie": cookies}, auth, ["websocket"], ["/instructor"]
        )
        return client

    async def _send(self, chair: int, start: float, seconds: int) -> "array[float]":
        """A frame a second, or slower if the server asks. Returns each scored frame's wait from
        when it was due, so that a client that runs late cannot flatter the server."""
        start, waits, elapsed = start + chair / self.size, array("f"), 0.0
        while elapsed < seconds:
            await asyncio.sleep(start + elapsed - time.monotonic())
            answer = await self.learners[chair].send_frame()
            answered = time.monotonic() - start
            if answer["status"] not in ("refused", "lost"):
                waits.append(answered - elapsed)
            elapsed = max(elapsed + max(answer["interval"], 1), answered)
        return waits

    async def _replace(self) -> None:
        """Someone new takes a chair before its last learner leaves, so no frame is skipped."""
        chairs = random.Random(0)
        for number in count(self.size):
            await asyncio.sleep(60 / (REPLACED_A_MINUTE * self.size))
            chair = chairs.randrange(self.size)
            new = spare = ReplayedLearner(f"Learner {number}", self.webcams.of(chair))
            try:
                await self._enter(new, chair)
                spare, self.learners[chair] = self.learners[chair], new
                await asyncio.sleep(0.3)  # for the answer to a frame in flight
            finally:
                await spare.disconnect()

    async def _load_pages(
        self, browser: aiohttp.ClientSession, processes: Sequence[psutil.Process]
    ) -> None:
        while True:
            began = time.monotonic()
            async with browser.get(f"{self.server.url}/courses/1", raise_for_status=True) as page:
                await page.read()
            self.page_waits.append(time.monotonic() - began)
            self.memory.append(_rss(processes))
            await asyncio.sleep(PAGE_EVERY_S)

    async def _reconnect_all(self) -> float:
        """Everyone at once, until each has had a frame scored."""

        async def come_back(chair: int) -> None:
            await self._enter(learner := self.learners[chair], chair)
            while (answer := await learner.send_frame())["status"] in ("refused", "lost"):
                await asyncio.sleep(answer["interval"])

        await asyncio.gather(*(learner.disconnect() for learner in self.learners))
        began = time.monotonic()
        await asyncio.gather(*map(come_back, range(self.size)))
        return time.monotonic() - began


def _cpu_s(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _rss(processes: Sequence[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)
