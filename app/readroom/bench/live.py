"""`readroom bench live`: a real server under a class of real Socket.IO connections."""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import psutil

from readroom.gunicorn_config import raise_open_file_limit
from readroom.simulate import camera
from readroom.simulate.demo_app import CODE
from readroom.simulate.demo_server import DemoServer, demo_server
from readroom.simulate.learner import ReplayedLearner

MOST_RECORDINGS, RECORDING_S = 64, 20
CONNECTING_AT_ONCE = 50


def bench_live(learners: int, seconds: int, faces: Path | None) -> dict[str, float | None]:
    raise_open_file_limit()
    sources = camera.spread(camera.sources(faces), min(learners, MOST_RECORDINGS))
    recordings = [camera.record(source, RECORDING_S, seed) for seed, source in enumerate(sources)]
    with demo_server(port=0, classmates=0) as server:
        return asyncio.run(_measure(server, learners, seconds, recordings))


async def _measure(
    server: DemoServer, size: int, seconds: int, recordings: Sequence[list[bytes]]
) -> dict[str, float | None]:
    learners = [
        ReplayedLearner(f"Learner {n}", recordings[n % len(recordings)]) for n in range(size)
    ]
    door = asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def enter(learner: ReplayedLearner) -> None:
        async with door:
            await learner.connect(server.url, CODE)
            await learner.join()

    try:
        await asyncio.gather(*map(enter, learners))
        master = psutil.Process(server.process.pid)
        processes = [master, *master.children()]
        cpu_before, start = _cpu_s(processes), time.monotonic()
        waits_by_learner = await asyncio.gather(
            *(_send(learner, start + n / size, seconds) for n, learner in enumerate(learners))
        )
        cpu_s = _cpu_s(processes) - cpu_before
        rss = sum(process.memory_info().rss for process in processes)
    finally:
        await asyncio.gather(*(learner.disconnect() for learner in learners))
    waits = [wait for own in waits_by_learner for wait in own]
    return {
        "learners": size,
        "frames_due": size * seconds,
        "frames_scored": len(waits),
        "p95_ms": round(1000 * float(np.percentile(waits, 95)), 1) if waits else None,
        "server_cpu_ms_per_frame": round(1000 * cpu_s / len(waits), 3) if waits else None,
        "server_rss_mb": round(rss / 2**20),
    }


async def _send(learner: ReplayedLearner, start: float, seconds: int) -> list[float]:
    """A frame a second, or slower if the server asks. Returns each scored frame's wait from when
    it was due, so that a client that runs late cannot flatter the server."""
    waits, elapsed = [], 0.0
    while elapsed < seconds:
        await asyncio.sleep(start + elapsed - time.monotonic())
        answer = await learner.send_frame()
        answered = time.monotonic() - start
        if answer["status"] not in ("refused", "lost"):
            waits.append(answered - elapsed)
        elapsed = max(elapsed + max(answer["interval"], 1), answered)
    return waits


def _cpu_s(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)
