"""Two servers behind nginx, with Redis and PostgreSQL, set up as the compose file sets them."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import redis
import yaml

from readroom.launching import usable_port
from readroom.live.cluster import LEASE
from tests.support.server import Person, Server
from tests.support.waiting import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        f"needs {name}"
    )


class Cluster:
    def __init__(self, folder, database_url):
        self._folder, self._redis_port, port = folder, *(usable_port("127.0.0.1", 0) for _ in "rn")
        self.url, self.redis = (
            f"http://127.0.0.1:{port}",
            redis.Redis("127.0.0.1", self._redis_port),
        )
        nginx = program("nginx")
        self.start_redis()
        variables = SERVICES["readroom-1"]["environment"] | {
            "READROOM_PUBLIC_URL": self.url,
            "READROOM_SECRET_KEY": "a secret of thirty-two characters",
            "READROOM_DATABASE_URL": database_url,
            "READROOM_REDIS_URL": f"redis://127.0.0.1:{self._redis_port}",
        }
        self.servers = [Server(folder / f"data-{n}", **variables).start() for n in (1, 2)]

        # TLS has a test of its own.
        config = re.sub(r" ssl;", ";", (DEPLOY / "nginx.conf").read_text())
        config = re.sub(r"(ssl_cert|worker_rlimit).*", "", config).replace(
            "443", f"127.0.0.1:{port}"
        )
        for number, server in enumerate(self.servers, start=1):
            config = config.replace(f"readroom-{number}:8000", f"127.0.0.1:{server.port}")
        paths = (
            f"{kind}_temp_path {folder};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            config.replace("http {", "http {" + "".join(paths)).replace("30000", "500")
        )
        options = f"daemon off; pid {folder}/nginx.pid;"
        self._nginx = subprocess.Popen(
            [nginx, "-e", "stderr", "-c", folder / "nginx.conf", "-g", options]
        )
        eventually((folder / "nginx.pid").exists)
        self.admin = Person(self.url).accept(self.servers[-1].setup_path(), region="other")

    def start_redis(self):
        name, *options = SERVICES["redis"]["command"]
        command = [program(name), *options, "--port", str(self._redis_port), "--bind", "127.0.0.1"]
        self._redis = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)

        def answers():
            with suppress(redis.ConnectionError):
                return self.redis.ping()

        eventually(answers)

    def stop_redis(self):
        self._redis.kill()
        self._redis.wait()

    def owner_first(self):
        def owner():
            host = (self.redis.get(LEASE) or b"nobody").decode()
            return next((server for server in self.servers if host in server.output()), None)

        first = eventually(owner)
        return [first, *(server for server in self.servers if server is not first)]

    def close(self):
        self._nginx.terminate()
        self._nginx.wait()
        for server in self.servers:
            server.stop()
        self.stop_redis()
