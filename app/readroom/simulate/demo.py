"""`readroom demo`: the demo's server, and the classmates whose frames are real."""

import asyncio
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

from readroom.errors import ReadroomError
from readroom.launching import usable_port
from readroom.settings import DEFAULT_PORT
from readroom.simulate import camera
from readroom.simulate.demo_app import CODE
from readroom.simulate.demo_server import HOST, DemoServer, demo_server
from readroom.simulate.learner import ReplayedLearner
from readroom.terminal import stdout

REPLAY_S = 60
MOST_FILES = 200


def run_demo(port: int | None, classmates: int, faces: Path | None, open_browser: bool) -> None:
    sources = camera.sources(faces) if faces or classmates else []
    if len(sources) > MOST_FILES:
        raise ReadroomError(
            f"{faces} has {len(sources)} files; the demo takes {MOST_FILES} at most."
        )
    recordings = [
        (
            f"{Path(source).stem[:40] if source else 'Portrait'} (replayed)",
            camera.record(source, REPLAY_S, seed),
        )
        for seed, source in enumerate(sources)
    ]
    with (
        suppress(KeyboardInterrupt),
        demo_server(_usual_port() if port is None else port, classmates) as server,
    ):
        stdout.print(f"The demo is at {server.url}/ and keeps nothing. Ctrl+C stops it.")
        if open_browser:  # on a thread, as a text browser would not return
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        asyncio.run(_replay(server, recordings))


def _usual_port() -> int:
    try:
        return usable_port(HOST, DEFAULT_PORT)
    except ReadroomError:
        return 0


async def _replay(server: DemoServer, recordings: list[tuple[str, list[bytes]]]) -> None:
    learners = [ReplayedLearner(name, frames) for name, frames in recordings]
    attending = []
    try:
        for learner in learners:
            await learner.connect(server.url, CODE)
            await learner.join()
            attending.append(asyncio.create_task(learner.attend()))
        while server.process.poll() is None:
            await asyncio.sleep(0.5)
    finally:
        await asyncio.gather(*(learner.disconnect() for learner in learners))
    if server.process.returncode:
        raise ReadroomError("The demo's server stopped.")
