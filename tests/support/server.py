"""A real `readroom serve`, and people who use it over HTTP."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import requests

from readroom.launching import usable_port
from tests.support.sockets import Dashboard, Learner
from tests.support.waiting import eventually

PASSWORD = "a long enough password"
READROOM = [sys.executable, "-m", "readroom"]
_numbers = count()


def run_readroom(*arguments, program=READROOM, cwd=None, **variables):
    command = [*program, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | variables, timeout=300
    )


class Server:
    def __init__(self, data_dir, *options, **variables):
        self.data_dir, self.port = data_dir, usable_port("127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*READROOM, "serve", "--port", str(self.port), *options]
        self.variables = {"READROOM_DATA_DIR": str(data_dir)} | variables
        self._log = data_dir.with_suffix(".log")

    def start(self, cwd=None):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self.command,
                env=os.environ | self.variables,
                stdout=log,
                stderr=log,
                cwd=cwd,
                start_new_session=True,
            )
        eventually(lambda: "is running at" in self.output() or self.process.poll() is not None, 90)
        assert self.process.poll() is None, self.output()
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self, with_signal=signal.SIGKILL):
        os.killpg(self.process.pid, with_signal)
        self.process.wait(30)

    def press_ctrl_c(self):
        self.kill(signal.SIGINT)

    def output(self):
        return self._log.read_text()

    def has_crashed(self):
        return "traceback" in self.output().lower()

    def stored_bytes(self):
        """All that is on its disk or in its log."""
        files = filter(Path.is_file, self.data_dir.rglob("*"))
        return b"".join(file.read_bytes() for file in files) + self.output().encode()

    def setup_path(self):
        return eventually(lambda: re.search(r"/welcome/\S+", self.output()))[0]

    def set_up_admin(self, region="other"):
        self.admin = Person(self.url).accept(self.setup_path(), region=region)
        return self.admin

    def new_instructor(self, name="Pat", role="instructor", is_verified=True):
        person = Person(self.url)
        email = person.email if is_verified else ""
        page = self.admin.post("/admin/invitations", "/admin", role=role, email=email).text
        return person.accept(re.search(r"/welcome/[\w-]+", page)[0], name=name)

    def page_of(self, person):
        row = rf'href="([^"]+)"[^\n]*\n[^\n]*{re.escape(person.email)}'
        return re.search(row, self.admin.get("/admin").text)[1]


class Person:
    def __init__(self, url):
        self.url, self.http = url, requests.Session()
        # A browser tries again when an idle connection closes just as it is reused; this does not.
        self.http.headers["Connection"] = "close"
        self.email = f"person{next(_numbers)}@example.edu"

    def get(self, path, **options):
        return self.http.get(self.url + path, **options)

    def post(self, path, form_at=None, files=None, **fields):
        token = re.search(
            r'name="csrf_token"[^>]* value="([^"]+)"', self.get(form_at or path).text
        )[1]
        headers = {"Referer": self.url + path}
        return self.http.post(
            self.url + path, {"csrf_token": token} | fields, headers=headers, files=files
        )

    def accept(self, link, **fields):
        page = self.post(
            link, **{"name": "Pat", "email": self.email, "password": PASSWORD} | fields
        )
        assert "Your courses" in page.text
        return self

    @property
    def headers(self):
        return {"Cookie": "; ".join(f"{c.name}={c.value}" for c in self.http.cookies)}

    def new_course(self, title="Statistics"):
        return Course(self, self.post("/", title=title))


class Course:
    def __init__(self, instructor, page):
        self.instructor, self.path = instructor, page.url.removeprefix(instructor.url)
        self.code = re.search(r"/j/(\w{8})", page.text)[1]
        self.link = f"{instructor.url}/j/{self.code}"

    def change(self, **changes):
        """A checkbox is cleared with None."""
        usual = {
            "title": "Statistics",
            "threshold": 50,
            "sensitivity": "normal",
            "cameras": "y",
            "is_open": "y",
        }
        fields = usual | {"check_in_minutes": 0, "time_zone": "UTC"} | changes
        return self.instructor.post(f"{self.path}/settings", **fields)

    def add_staff(self, person, role="assistant"):
        return self.instructor.post(f"{self.path}/staff", email=person.email, role=role)

    def preview(self, data):
        return self.instructor.post(f"{self.path}/roster", files={"roster": ("class.csv", data)})

    def enrol(self, data, **options):
        rows = re.search(r'name="rows" value="(.*?)"', self.preview(data).text)[1]
        return self.instructor.post(f"{self.path}/roster/apply", "/", rows=rows, **options)

    def personal_links(self):
        text = self.instructor.get(f"{self.path}/roster/links.csv").content.decode("utf-8-sig")
        return {row["name"]: row["link"] for row in csv.DictReader(text.splitlines())}

    def my_data(self, person, identities="", name="", **fields):
        return person.post(f"/j/{self.code}/my-data", identities=identities, name=name, **fields)

    def start(self, title=""):
        return Lecture(self, self.instructor.post(f"{self.path}/lectures", self.path, title=title))


class Lecture:
    def __init__(self, course, page):
        self.course, self.instructor = course, course.instructor
        self.path = page.url.removeprefix(self.instructor.url)
        self.id = int(self.path.rpartition("/")[2])
        self._sockets = []

    def learner(self, choice=None, person=None, **request):
        self._sockets.append(
            learner := Learner(
                self.instructor.url, self.course.code, headers=person and person.headers
            )
        )
        if choice:
            assert learner.join(choice=choice, **request)["status"] == "joined"
        return learner

    def dashboard(self, person=None, **options):
        self._sockets.append(Dashboard(person or self.instructor, self.id, **options))
        return self._sockets[-1]

    def end(self):
        return self.instructor.post(f"{self.path}/end", "/account")

    def upload(self, data):
        files = {"transcript": ("talk.vtt", data)}
        return self.instructor.post(f"{self.path}/transcript", "/", files)

    def record(self):
        page = self.instructor.get(self.path).text
        return json.loads(re.search(r'id="record">(.*?)</script>', page)[1])

    def close(self):
        for socket in self._sockets:
            socket.client.disconnect()
        self.end()
