"""Check-ins, signals, markers and cameras, through the real sockets."""

import pytest

from tests.support.waiting import eventually


def test_a_check_in_is_pooled_and_survives_a_learners_reload(lecture):
    dashboard = lecture.dashboard()
    assert dashboard.ask("check_in")["code"] == "empty"
    learners = [lecture.learner("none") for _ in range(4)]
    dashboard.until(lambda second: second["present"] == 4)
    dashboard.ask("check_in")
    asked = learners[0].prompted(check_in=True)["check_in"]
    for learner, answer in zip(learners, (2, 4), strict=False):
        assert learner.ask("answer", {"check_in": asked, "answer": answer})["status"] == "done"
    learners[0].ask("signal", {"signal": "slower"})
    second = dashboard.until(lambda second: second["signals"]["slower"])
    assert second["asking"] == {
        "at": asked,
        "present": 4,
        "answers": 2,
        "counts": None,
        "mean": None,
    }

    again = lecture.learner().join(ticket=learners[0].joined["ticket"])
    assert (again["check_in"], again["answered"], list(again["signals"])) == (
        asked,
        True,
        ["slower"],
    )
    learners[1].ask("leave")
    learners[1].join(choice="none")
    for learner in learners[1:3]:  # the first has had their answer
        learner.ask("answer", {"check_in": asked, "answer": 5})
    assert dashboard.until(lambda now: now["asking"]["counts"])["asking"]["counts"] == [
        0,
        1,
        0,
        1,
        1,
    ]
    lecture.end()
    assert [one["mean"] for one in lecture.record()["check_ins"]] == [3.7]


@pytest.mark.parametrize(
    ("event", "data", "code"),
    [
        ("signal", {"signal": "bored"}, "bad_request"),
        ("signal", "lost", "bad_request"),
        ("answer", {"check_in": 0, "answer": 6}, "bad_request"),
        ("answer", {"check_in": 0, "answer": True}, "bad_request"),
        ("answer", {"check_in": 0, "answer": 3}, "closed"),
        ("mark", {"kind": "break"}, "bad_request"),
    ],
)
def test_what_a_learner_cannot_say_is_refused(lecture, event, data, code):
    assert lecture.learner("none").ask(event, data)["code"] == code


def test_no_frame_is_read_in_a_break_and_a_bad_marker_is_refused(lecture):
    dashboard, learner = lecture.dashboard(), lecture.learner("total")
    assert dashboard.ask("mark", {"kind": "nap"})["code"] == "bad_request"
    assert "80 characters" in dashboard.ask("mark", {"kind": "topic", "label": "x" * 81})["message"]
    dashboard.ask("mark", {"kind": "break"})
    learner.prompted(on_break=True)
    assert learner.frame()["code"] == dashboard.ask("check_in")["code"] == "break"
    dashboard.ask("mark", {"kind": "topic"})
    learner.prompted(on_break=False)
    assert learner.frame()["status"] == "checking"
    assert [m["label"] for m in lecture.dashboard().heard_first()["markers"]] == ["", "Topic 1"]


def test_turning_cameras_off_stops_a_running_lectures_frames_at_once(lecture):
    learner = lecture.learner("name", name="Ada")
    lecture.course.change(cameras=None)
    eventually(lambda: learner.heard[-1] == ("lecture", {"state": "live", "cameras": False}))
    assert learner.frame()["code"] == "not_joined"
    assert learner.join(ticket=learner.joined["ticket"])["code"] == "no_camera"
    assert learner.join(choice="none")["status"] == "joined"
    assert learner.frame()["code"] == "no_camera"


def test_a_lecture_begun_without_cameras_stays_without(server):
    course = server.admin.new_course()
    course.change(cameras=None)
    lecture = course.start()
    course.change(cameras="y")
    assert lecture.learner().join(choice="total")["code"] == "no_camera"
    lecture.close()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"at": "12"}, "like 12:40"),
        ({"at": "59:00"}, "runs only to"),
        ({"at": "0:00", "id": 10**30}, "has been removed"),
        ({"at": "0:00", "kind": "nap"}, "no such kind"),
    ],
)
def test_a_bad_edit_of_a_marker_names_its_cause(lecture, fields, problem):
    page = lecture.instructor.post(f"{lecture.path}/markers", **{"kind": "topic"} | fields)
    assert (page.status_code, problem in page.text) == (400, True)
