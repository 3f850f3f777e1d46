"""A throwaway server in a process of its own: on loopback, in a temporary data directory."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from readroom.errors import ReadroomError
from readroom.launching import gunicorn_command, usable_port
from readroom.simulate.demo_app import CLASSMATES_VARIABLE, LECTURES_VARIABLE

HOST = "127.0.0.1"
START_TIMEOUT_S = 120  # a first start has Python's bytecode to compile


@dataclass(frozen=True)
class DemoServer:
    url: str
    process: subprocess.Popen[bytes]
    data_dir: Path


@contextmanager
def demo_server(port: int, classmates: int, lectures: int = 1) -> Iterator[DemoServer]:
    port = usable_port(HOST, port)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stop in (signal.SIGTERM, signal.SIGHUP):  # so that these clean up as Ctrl+C does
        signal.signal(stop, lambda *_: signal.raise_signal(signal.SIGINT))
    with TemporaryDirectory(prefix="readroom-demo-") as data_dir:
        # None of the user's own settings, or the demo could write to their database.
        environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("READROOM_")}
        environment |= {
            "READROOM_DATA_DIR": data_dir,
            "READROOM_REGION": "other",
            "READROOM_LOG_LEVEL": "warning",
            CLASSMATES_VARIABLE: str(classmates),
            LECTURES_VARIABLE: str(lectures),
        }
        command = gunicorn_command("readroom.simulate.demo_app:demo_app()", HOST, port)
        process = subprocess.Popen(command, env=environment)
        try:
            wait_until_healthy(process, port)
            yield DemoServer(f"http://{HOST}:{port}", process, Path(data_dir))
        finally:
            process.terminate()
            process.wait()


def wait_until_healthy(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_TIMEOUT_S
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.1)
    raise ReadroomError("The server did not start.")
