import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
import requests

from readroom.certificates import self_signed_certificate
from readroom.launching import usable_port
from tests.support.server import Person, Server, run_readroom
from tests.support.sockets import Dashboard, Learner, pass_check
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("options", "variables", "cause"),
    [
        (["--cert", "README.md"], {}, "both --cert and --key"),
        (["--cert", "README.md", "--key", "README.md"], {}, "not a PEM certificate"),
        ([], {"READROOM_DATABASE_URL": "mysql://host/db"}, "READROOM_DATABASE_URL"),
        ([], {"READROOM_DATABASE_URL": "sqlite:////no/such/folder/db"}, "cannot be opened"),
        ([], {"READROOM_MODEL": "nope"}, "no model 'nope'"),
    ],
)
def test_a_start_that_cannot_work_says_why_in_one_line(options, variables, cause):
    result = run_readroom("serve", "--port", 0, *options, cwd=ROOT, **variables)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_a_request_that_is_slow_to_arrive_is_answered(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.connect()
        time.sleep(3)
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200


def test_a_second_server_takes_neither_the_port_nor_the_data(server):
    assert "Cannot listen" in run_readroom("serve", "--port", server.port).stderr
    assert (
        "Another readroom"
        in run_readroom("serve", "--port", 0, READROOM_DATA_DIR=str(server.data_dir)).stderr
    )


@pytest.mark.parametrize("stop", [Server.stop, Server.kill])
def test_a_running_lecture_outlives_the_server(new_server, stop):
    server = new_server()
    lecture = server.set_up_admin().new_course().start()
    learner, dashboard = lecture.learner("name", name="Ada"), lecture.dashboard()
    (ticket,) = pass_check(learner)
    points = dashboard.until(lambda now: any(p[3] for p in now["points"]), meanwhile=[learner])[
        "points"
    ]
    dashboard.until(lambda now: True)  # by the next second it has been written
    stop(server)
    server.start()

    again, dashboard = lecture.learner(), lecture.dashboard()
    assert again.join(ticket=ticket, identity=learner.joined["identity"])["checked"]
    assert dashboard.until(lambda now: now["read"], meanwhile=[again])["named"][0][0] == "Ada"
    assert points[0] in dashboard.heard[0][1]["points"]
    lecture.close()
    assert points[0] in lecture.record()["points"]
    assert not server.has_crashed()


@pytest.mark.parametrize("stop", [Server.stop, Server.press_ctrl_c])
def test_stopping_stores_the_open_bucket(new_server, stop):
    server = new_server()
    lecture = server.set_up_admin().new_course().start()
    lecture.learner("none")
    at = lecture.dashboard().until(lambda now: now["present"] and now["at"] % 5 < 2)["at"]
    stop(server)
    assert (server.process.returncode, server.has_crashed()) == (0, False)
    starts = sqlite3.connect(server.data_dir / "readroom.db").execute("SELECT start FROM buckets")
    assert (at - at % 5,) in starts.fetchall()


def test_a_lecture_that_was_forgotten_last_week_has_ended(new_server):
    server = new_server()
    lecture = server.set_up_admin().new_course().start()
    server.stop()
    with sqlite3.connect(server.data_dir / "readroom.db") as database:
        database.execute("UPDATE lectures SET started_at = started_at - 7 * 86400")
    server.start()
    eventually(lambda: "lasted 0:00" in lecture.instructor.get(lecture.path).text)
    assert lecture.course.start().id != lecture.id


def reach_a_lecture_over_https(server, url, certificate):
    admin = Person(url)
    admin.http.verify, admin.http.trust_env = str(certificate), False
    lecture = admin.accept(server.setup_path(), region="other").new_course().start()
    assert all(cookie.secure for cookie in admin.http.cookies)
    assert f"{url}/j/{lecture.course.code}" in admin.get(lecture.path).text
    trust = {"websocket_extra_options": {"sslopt": {"ca_certs": str(certificate)}}}
    learner, dashboard = (
        Learner(url, lecture.course.code, **trust),
        Dashboard(admin, lecture.id, **trust),
    )
    learner.join(choice="name", name="Ada")
    assert learner.frame()["status"] == "checking"
    assert dashboard.until(lambda second: second["named"])["present"] == 1
    learner.client.disconnect()
    dashboard.client.disconnect()


def test_it_serves_https_with_a_self_signed_certificate(new_server):
    server = new_server("--self-signed")
    with pytest.raises(requests.exceptions.SSLError):
        requests.get(f"https://127.0.0.1:{server.port}")
    reach_a_lecture_over_https(
        server, f"https://127.0.0.1:{server.port}", next(server.data_dir.glob("*.pem"))
    )
    assert not server.has_crashed()


def test_the_documented_nginx_configuration_carries_pages_and_sockets(new_server, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("needs nginx")
    port = usable_port("127.0.0.1", 0)
    url = f"https://localhost:{port}"
    server = new_server(READROOM_PUBLIC_URL=url, READROOM_PROXIES="1")
    certificate = self_signed_certificate(tmp_path, "localhost")
    site = (
        (ROOT / "docs" / "nginx.conf").read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
    )
    site = re.sub(r"\S+\.pem", str(certificate), site)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    own_folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    http = f"access_log off; {own_folders}\n{site.replace(':8000', f':{server.port}')}"
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {http} }}"
    )
    with subprocess.Popen([nginx, "-c", tmp_path / "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually((tmp_path / "pid").exists)
            reach_a_lecture_over_https(server, url, certificate)
        finally:
            proxy.terminate()


def test_the_procfile_insists_on_a_database_and_runs_on_postgresql(tmp_path, postgres):
    server = Server(tmp_path / "data")
    line = (ROOT / "Procfile").read_text().removeprefix("web: ")
    server.command = [
        "sh",
        "-c",
        line.replace("0.0.0.0", "127.0.0.1").replace(" gunicorn ", " exec gunicorn "),
    ]
    server.variables |= {
        "PORT": str(server.port),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    assert "set DATABASE_URL" in run_readroom(program=server.command, DATABASE_URL="").stderr

    server.variables |= {"DATABASE_URL": postgres(), "READROOM_SECRET_KEY": "k" * 32}
    server.start(cwd=ROOT)
    try:
        assert requests.get(f"{server.url}/healthz").json() == {"status": "ok"}
        lecture = server.set_up_admin().new_course().start()
        lecture.learner("name", name="Ada")
        lecture.dashboard().until(lambda second: second["named"])
        lecture.close()
        assert "Ada" in lecture.instructor.get(lecture.path).text
    finally:
        server.stop()
    assert not (server.data_dir / "readroom.db").exists()
    assert not server.has_crashed()
