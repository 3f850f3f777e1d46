import re

import numpy as np
import pytest
from sqlalchemy import update

from readroom.courses.operations import find_by_code
from readroom.db.tables import Lecture
from readroom.lectures.markers import set_marker
from readroom.scoring.markers import Mark, Marker
from readroom.simulate.history import learner_rows, store_lecture
from tests.support.history import database_of, past_lecture
from tests.support.transcripts import SHAPES

WEEK_S, NEW_YEAR = 7 * 86400, 1798761600  # 2027, in UTC


def add_weeks(server, course, count, **last):
    """Returns their ids. `last` changes the last one's row."""
    with database_of(server) as db:
        stored, random = db.read(find_by_code, course.code), np.random.default_rng(0)
        rows = (learner_rows(10, 900, [], random) for _ in range(count))
        ids = [
            db.write(store_lecture, stored, NEW_YEAR - 1800 + WEEK_S * i, own, 2).id
            for i, own in enumerate(rows)
        ]
        if last:
            db.write(
                lambda s: s.execute(update(Lecture).filter_by(id=ids[-1]).values(last)).close()
            )
    return ids


@pytest.mark.parametrize("shape", SHAPES)
def test_an_upload_keeps_the_words_and_no_name_but_the_instructors(server, lecture, shape):
    lecture.end()
    assert "Read 3 lines" in lecture.upload(SHAPES[shape].encode("utf-16")).text
    page = lecture.instructor.get(f"{lecture.path}/transcript").text
    assert "café survey" in page
    assert ("<bdi>Pat</bdi>" in page) == (shape != "captions")
    stored = server.stored_bytes()
    assert not any(name in stored for name in ("Müller".encode(), b"u00fcller"))


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b"%PDF", 400, "not a WebVTT or SRT"),
        (bytes(10 * 2**20 + 1), 400, "over 10 MB"),
        (bytes(12 * 2**20), 413, "over 10 MB"),
    ],
    ids=["pdf", "large", "huge"],
)
def test_a_refused_file_leaves_the_earlier_transcript(lecture, data, status, cause):
    lecture.upload(SHAPES["zoom"].encode())
    answer = lecture.upload(data)
    assert (answer.status_code, cause in answer.text) == (status, True)
    assert "café survey" in lecture.instructor.get(f"{lecture.path}/transcript").text


def test_one_offset_moves_the_quotes_and_the_links(server):
    lecture = past_lecture(server, server.admin.new_course())
    start = server.admin.get(f"{lecture.path}/export.json").json()["moments"][0]["start_s"]
    lecture.upload(SHAPES["zoom"].encode())
    assert "<blockquote" not in server.admin.get(lecture.path).text
    offset = f"{(start - 25) // 60}:{(start - 25) % 60:02}"
    edit = {"title": "Renamed", "recording": "https://youtu.be/a", "offset": offset}
    page = server.admin.post(f"{lecture.path}/edit", **edit).text
    assert all(
        text in page for text in ("Renamed", "can be biased", 'href="https://youtu.be/a?t=25"')
    )
    refused = server.admin.post(f"{lecture.path}/edit", **edit | {"offset": "2.5"}).text
    assert "like 12:40" in refused


def test_a_trial_run_and_an_earlier_model_are_left_out_of_comparisons(server):
    course = server.admin.new_course()
    ids = add_weeks(server, course, 5, digest=None)  # as if stored before digests were
    assert "From 5 lectures" in server.admin.get(course.path).text
    server.admin.post(f"/lectures/{ids[0]}/edit", title="Trying it", is_trial="y")
    assert "From 4 lectures" in server.admin.get(course.path).text

    other = server.admin.new_course()
    add_weeks(server, other, 3, model="other@2")
    page = server.admin.get(other.path).text
    assert ("new model or weights" in page, "From the second lecture" in page) == (True, True)


def test_a_course_without_cameras_is_compared_by_its_check_ins(server):
    course = server.admin.new_course()
    course.change(cameras=None)
    lectures = [past_lecture(server, course, number) for number in (0, 1)]
    assert "by their check-ins" in server.admin.get(course.path).text
    assert (
        "said “I&#39;m lost”"
        in re.search(r'id="opening">.*', server.admin.get(lectures[0].path).text)[0]
    )


def test_the_admin_searches_filters_and_pages_in_their_own_zone(server):
    instructor = server.new_instructor()
    add_weeks(server, instructor.new_course("Ökologie 100%"), 52, title="Last_one")

    def listed(**query):
        page = server.admin.get(
            "/admin/lectures",
            params={"q": "ÖKOLOGIE"} | query,
            cookies={"readroom-zone": "Europe/Berlin"},
        )
        return re.findall(r'href="/lectures/\d+"><bdi>(.*?)<', page.text)

    assert (len(listed()), listed(page=2)) == (50, ["Lecture 2", "Lecture 1"])
    assert listed(q="t_o 100%") == ["Last_one"]
    assert listed(since="2027-01-01", until="2027-01-01") == ["Lecture 1"]  # 00:30 there
    assert listed(cameras="off") == listed(page=10**30) == []
    assert server.admin.get("/admin/lectures?since=soon").status_code == 400
    assert "Pat" not in server.admin.get("/admin/lectures").text


def test_an_exercise_marked_afterwards_takes_the_cameras_alerts_with_it(server):
    lecture = past_lecture(server, server.admin.new_course())

    def camera_alerts():
        return [alert for alert in lecture.record()["alerts"] if alert["source"] == "camera"]

    first = camera_alerts()[0]
    with database_of(server) as db:
        db.write(set_marker, lecture.id, Marker(first["raised_at"] - 2, Mark.EXERCISE))
    assert first not in camera_alerts()
