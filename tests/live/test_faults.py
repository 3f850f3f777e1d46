"""Crashes, outages and clients that misbehave. `--kills` and `--outage` make these longer."""

import json
import resource
import socket
import time
from contextlib import suppress
from random import Random

import psutil
import psycopg
import pytest
import websocket

from tests.support.sockets import pass_check
from tests.support.waiting import eventually


def heard(dashboard, key):
    return [item for _, message in dashboard.heard for item in message[key]]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_kill_loses_the_open_bucket_at_most_and_stores_nothing_twice(
    new_server, request, database
):
    url = request.getfixturevalue("postgres")() if database == "postgresql" else ""
    server, random, closed = new_server(READROOM_DATABASE_URL=url), Random(0), {}
    lecture = server.set_up_admin().new_course().start()
    for _ in range(request.config.getoption("--kills")):
        dashboard, learner = lecture.dashboard(), lecture.learner("name", name="Ada")
        learner.ask("signal", {"signal": "lost"})
        dashboard.until(lambda second: second["banners"])
        time.sleep(random.uniform(0.2, 6))
        shown = heard(dashboard, "points")
        time.sleep(0.2)  # a bucket is shown as it closes, and is open until its write ends
        server.kill()
        closed |= {point[0]: point for point in shown}
        server.start()
    lecture.close()
    stored = lecture.record()
    starts = [point[0] for point in stored["points"]]
    assert starts == sorted(set(starts))
    assert all(point in stored["points"] for point in closed.values())
    assert all(alert["lapsed_at"] for alert in stored["alerts"][:-1])
    assert closed or len(stored["alerts"]) == 1


def outlives(server, lecture, begin, end, seconds):
    dashboard = lecture.dashboard()
    learner = lecture.learner("name", name="Ada")
    pass_check(learner)
    begin()
    try:
        began = dashboard.until(lambda second: second["unsaved"], meanwhile=[learner])["at"]
        assert lecture.learner("none")
        second = dashboard.until(
            lambda now: now["at"] > began + seconds - 5, meanwhile=[learner], seconds=seconds + 30
        )
        assert (second["read"], second["unsaved"]) == (1, True)
        assert dashboard.ask("mark", {"kind": "topic"})["code"] == "failed"
    finally:
        end()
    dashboard.until(lambda second: not second["unsaved"], meanwhile=[learner])
    points = heard(dashboard, "points")
    assert "Ada" in lecture.end().text
    assert lecture.record()["points"][: len(points)] == points
    assert [p[0] for p in points] == list(range(points[0][0], points[-1][0] + 5, 5))


def test_the_live_page_outlives_the_database_and_nothing_is_lost(
    new_server, postgres, pytestconfig
):
    server = new_server(READROOM_DATABASE_URL=postgres())
    lecture = server.set_up_admin().new_course().start()

    def begin():
        postgres.stop()
        assert "database is away" in server.admin.get("/").text

    outlives(server, lecture, begin, postgres.start, pytestconfig.getoption("--outage"))


def test_a_frozen_database_is_reported_and_nothing_is_lost(new_server, postgres):
    server = new_server(READROOM_DATABASE_URL=(url := postgres()))
    lecture = server.set_up_admin().new_course().start()
    dashboard, _ = lecture.dashboard(), lecture.learner("none")
    with psycopg.connect(url) as connection:
        connection.execute("LOCK TABLE buckets")
        dashboard.until(lambda second: second["unsaved"])
    dashboard.until(lambda second: not second["unsaved"])
    points = heard(dashboard, "points")
    lecture.end()
    assert lecture.record()["points"][: len(points)] == points


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a file's size")
def test_the_live_page_outlives_a_full_disk_and_nothing_is_lost(new_server):
    server = new_server()
    lecture = server.set_up_admin().new_course().start()
    (worker,) = psutil.Process(server.process.pid).children()

    def allow(size):
        return lambda: worker.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    outlives(server, lecture, allow(1), allow(resource.RLIM_INFINITY), 6)


def raw_learner(lecture):
    url = lecture.instructor.url.replace("http", "ws") + "/socket.io/?EIO=4&transport=websocket"
    client = websocket.create_connection(
        url, timeout=40, sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)]
    )
    client.send("40/learner," + json.dumps({"code": lecture.course.code}))
    return client


@pytest.mark.parametrize(
    "misbehave",
    [
        lambda client: client.send('42/learner,1["pause"]'),
        lambda client: client.send("40/nowhere,"),
        lambda client: client.sock.sendall(
            5000 * websocket.ABNF.create_frame("", websocket.ABNF.OPCODE_PING).format()
        ),
        lambda client: (
            client.send('451-/learner,["frame",{"_placeholder":true,"num":0}]'),
            client.send_binary(bytes(3_000_000)),
        ),
        lambda client: client.send("42" + "[" * 9000),
        lambda client: client.send('42/learner,["join",' + " " * 20_000 + "{}]"),
        lambda client: client.send_binary(b"unannounced"),
        lambda client: client.send("nonsense"),
    ],
    ids=[
        "events",
        "connects",
        "pings",
        "large frames",
        "nesting",
        "long text",
        "stray bytes",
        "text",
    ],
)
def test_a_client_that_floods_without_reading_or_talks_nonsense_is_cut_off(
    server, lecture, misbehave
):
    other, client = lecture.learner("total"), raw_learner(lecture)

    def is_cut_off():
        with suppress(OSError, websocket.WebSocketException):
            for _ in range(30):
                misbehave(client)
            return False
        return True

    eventually(is_cut_off)
    assert other.frame()["status"] == "checking"
    assert not server.has_crashed()


def test_a_large_class_is_sent_a_page_of_names_at_a_time(lecture):
    clients = [raw_learner(lecture) for _ in range(130)]
    for number, client in enumerate(clients):
        client.send(
            "42/learner," + json.dumps(["join", {"choice": "name", "name": f"Learner {number:03}"}])
        )
    dashboard = lecture.dashboard()
    assert len(dashboard.until(lambda second: second["names"]["all"] == 130)["named"]) == 100
    dashboard.ask("names", {"page": 9})
    assert (
        dashboard.until(lambda second: second["names"]["page"] == 2)["named"][0][0] == "Learner 100"
    )
    dashboard.ask("names", {"search": "R 12"})
    assert len(dashboard.until(lambda second: second["names"]["found"] == 10)["named"]) == 10
    for client in clients:
        client.abort()
