import base64
import json
import sqlite3

import numpy as np
import pytest
from socketio.exceptions import ConnectionError as SocketRefused

from readroom.live.transport import MOST_MESSAGE_BYTES
from readroom.simulate import camera
from tests.support.sockets import Learner, pass_check, portrait_frames
from tests.support.waiting import eventually


def test_a_learner_is_read_by_name_and_hears_of_nobody_else(lecture):
    dashboard = lecture.dashboard()
    ada, ben = lecture.learner("name", name="Ada"), lecture.learner("name", name="Ben")
    pass_check(ada, ben)
    second = dashboard.until(lambda second: second["read"] == 2, meanwhile=[ada, ben])
    assert [name for name, *_ in second["named"]] == ["Ada", "Ben"]
    assert second["figures"][0] > 75
    assert set(ada.frame()) == {"status", "figures", "interval"}
    assert ada.heard == [("lecture", {"state": "live", "cameras": True})]

    ada.ask("pause")
    second = dashboard.until(lambda second: second["read"] == 1, meanwhile=[ben])
    assert (second["named"][0][2], second["present"]) == (None, 2)


def test_class_total_learners_wait_for_three_and_leave_no_trace(server, lecture):
    dashboard = lecture.dashboard()
    learners = [lecture.learner("total", name="Secret Name") for _ in range(3)]
    tickets = pass_check(*learners)
    second = dashboard.until(lambda second: second["more_needed"] == 1, meanwhile=learners[:2])
    assert (second["figures"], second["read"], second["present"]) == (None, 0, 3)
    assert learners[0].frame()["more_needed"] == 1
    second = dashboard.until(lambda second: second["read"] == 3, meanwhile=learners)
    assert (second["named"], second["more_needed"]) == ([], 0)

    lecture.end()
    assert any(point[3] for point in lecture.record()["points"])
    stored = server.stored_bytes()
    seat = json.loads(base64.urlsafe_b64decode(learners[0].joined["ticket"].split(".")[0] + "=="))[
        0
    ]
    for secret in (b"Secret Name", seat.encode(), tickets[0].encode(), b"JFIF"):
        assert secret not in stored


def test_a_second_connection_is_the_same_learner_and_keeps_the_resting_pose(server, lecture):
    first = lecture.learner("name", name="Ada")
    (ticket,) = pass_check(first)
    second = lecture.learner()
    assert second.join(ticket=ticket, identity=first.joined["identity"])["checked"]
    assert second.frame()["status"] == "read"
    eventually(lambda: ("replaced", None) in first.heard)
    assert first.frame()["code"] == "not_joined"
    first.client.disconnect()
    assert lecture.dashboard().until(lambda now: now["read"], meanwhile=[second])["present"] == 1


def test_next_week_they_choose_again_and_are_the_same_named_learner(server, lecture):
    learner = lecture.learner("name", name="Grace Next-Week")
    tokens = {key: learner.joined[key] for key in ("ticket", "identity")}
    lecture.dashboard().until(lambda second: second["named"])
    lecture.end()
    assert learner.frame()["code"] == "not_joined"

    next_week = lecture.course.start()
    eventually(lambda: [data["state"] for _, data in learner.heard] == ["live", "ended", "live"])
    again = next_week.learner()
    assert again.join(**tokens)["code"] == "choose"
    assert not again.join(choice="name", **tokens)["checked"]
    next_week.dashboard().until(lambda second: second["named"])
    next_week.close()
    query = """SELECT count(*), count(DISTINCT key) FROM learners
        JOIN attendances ON key = learner_key WHERE name = 'Grace Next-Week' """
    assert sqlite3.connect(server.data_dir / "readroom.db").execute(query).fetchone() == (2, 1)


def test_another_name_in_the_same_browser_inherits_no_history(lecture):
    identity = lecture.learner("name", name="Ada").joined["identity"]
    lecture.dashboard().until(lambda second: second["named"])
    lecture.end()
    next_week = lecture.course.start()
    next_week.learner("name", name="Bob", identity=identity)
    next_week.dashboard().until(lambda second: second["named"])
    next_week.close()
    pages = [lecture.instructor.get(week.path).text for week in (lecture, next_week)]
    assert [("<bdi>Ada" in page, "<bdi>Bob" in page) for page in pages] == [
        (True, False),
        (False, True),
    ]


def test_an_early_arrival_waits_and_a_wrong_code_is_refused(server):
    learner = Learner(server.url, server.admin.new_course().code)
    assert learner.join(choice="total")["code"] == "not_live"
    eventually(lambda: learner.heard == [("lecture", {"state": "waiting", "cameras": False})])
    learner.client.disconnect()
    with pytest.raises(SocketRefused):
        Learner(server.url, "WRONG")


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (None, "bad_request"),
        ({"choice": "all"}, "bad_request"),
        ({"choice": "name", "name": ["Ada"]}, "bad_request"),
        ({"choice": "name", "name": " \0 "}, "name"),
        ({"choice": "name", "name": "x" * 61}, "name"),
        ({"ticket": "forged.ticket"}, "choose"),
        ({}, "choose"),
    ],
)
def test_a_bad_join_is_refused_with_its_cause(lecture, request_, code):
    assert lecture.learner().ask("join", request_)["code"] == code


def test_bad_frames_are_refused_and_the_learner_carries_on(lecture):
    learner = lecture.learner("total")
    assert learner.frame(b"not a picture")["code"] == "not_a_picture"
    assert learner.frame(portrait_frames()[0][:3000])["code"] == "not_a_picture"
    assert "200 KB" in learner.frame(bytes(1_500_000))["message"]
    assert (
        "2000×1000" in learner.frame(camera.encode(np.zeros((1000, 2000, 3), np.uint8)))["message"]
    )
    assert learner.frame()["status"] == "checking"


def test_a_flood_is_refused_and_then_cut_off_while_others_are_read(lecture):
    flooder, other = lecture.learner("total"), lecture.learner("name", name="Ada")
    pass_check(other)
    answers = []
    for _ in range(30):
        flooder.client.emit("frame", portrait_frames()[0], "/learner", answers.append)
    eventually(lambda: len(answers) == 30)
    assert sum(answer.get("code") == "too_fast" for answer in answers) >= 15

    def flood():
        for _ in range(50):
            flooder.client.eio.send('2/learner,["noise"]')
        return not flooder.is_connected

    eventually(flood)
    assert other.frame()["status"] == "read"


def test_a_huge_message_closes_only_its_own_socket(lecture):
    sender, other = lecture.learner("total"), lecture.learner("total")
    sender.client.emit("frame", bytes(MOST_MESSAGE_BYTES + 1), "/learner")
    eventually(lambda: not sender.is_connected)
    assert other.frame()["status"] == "checking"
