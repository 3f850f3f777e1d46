import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from readroom.simulate import camera
from tests.support.server import READROOM

CAMERA_FPS = 30  # at which Chromium plays a file of JPEGs

expect.set_options(timeout=30_000)


def is_ours(request):
    """Providers and platforms are at localhost, and their pages answer for themselves."""
    return request.is_navigation_request() or "//localhost" not in request.frame.url


@pytest.fixture
def open_browser(tmp_path):
    """A real Chromium whose webcam plays `seconds`, a frame each. Afterwards: no request left this
    machine, and no page threw."""
    with sync_playwright() as playwright:
        found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
        program = next(filter(None, found), playwright.chromium.executable_path)
        if not Path(program).exists():
            pytest.skip("needs Chromium on PATH, or `.venv/bin/playwright install chromium`")
        urls, errors = [], []

        def launch(seconds=None, allow_camera=True, cameras=1, **options):
            film = tmp_path / "camera.mjpeg"
            film.write_bytes(
                b"".join(frame * CAMERA_FPS for frame in seconds or camera.record(None, 6, 0))
            )
            flags = [
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={film}",
            ]
            if cameras > 1:  # these show Chromium's test pattern, not a face
                flags = [f"--use-fake-device-for-media-stream=device-count={cameras}"]
            flags.append("--use-fake-ui-for-media-stream" + ("" if allow_camera else "=deny"))
            context = playwright.chromium.launch(executable_path=program, args=flags).new_context(
                **options
            )
            context.on("request", lambda request: is_ours(request) and urls.append(request.url))
            context.on(
                "page", lambda page: page.on("websocket", lambda socket: urls.append(socket.url))
            )
            context.on("weberror", lambda event: errors.append(event.error))
            context.on(
                "console", lambda line: "Content Security" in line.text and errors.append(line.text)
            )
            return context

        yield launch
    assert {urlsplit(url).hostname for url in urls} - {"localhost"} == {"127.0.0.1"}
    assert errors == []


@pytest.fixture
def demo_url():
    with subprocess.Popen(
        [*READROOM, "demo", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as demo:
        yield re.search(r"http://[\d.:]+", demo.stdout.readline())[0]
        demo.terminate()
