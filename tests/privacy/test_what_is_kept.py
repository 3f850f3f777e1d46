import base64
import json
import re
import time

import pytest
from sqlalchemy import func, select

from readroom.db.tables import Table
from readroom.upkeep.housekeeping import tidy
from tests.support.history import database_of, past_lecture
from tests.support.server import Person
from tests.support.sockets import pass_check
from tests.support.waiting import eventually


def unsigned(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[0] + "=="))


def row_counts(server):
    with database_of(server) as db:
        counts = {
            t.name: db.read(lambda s, t=t: s.scalar(select(func.count()).select_from(t)))
            for t in Table.metadata.sorted_tables
        }
    return {name: count for name, count in counts.items() if count}


@pytest.mark.parametrize("when", ["during", "after"])
def test_only_a_named_learner_is_kept_and_erasure_leaves_no_byte_of_them(server, lecture, when):
    course, guest, name = lecture.course, Person(server.url), f"Ada Erased{when}"
    wording = re.search(r'data-wording="(\w+)"', guest.get(f"/j/{course.code}").text)[1]
    named = lecture.learner("name", name=name, wording=wording)
    unnamed = [lecture.learner(choice, name="Secret Name") for choice in ("total",) * 3 + ("none",)]
    learners, token = [named, *unnamed[:3]], named.joined["identity"]
    pass_check(*learners)
    dashboard = lecture.dashboard()
    dashboard.until(lambda second: any(p[1] == 4 for p in second["points"]), meanwhile=learners)
    dashboard.until(lambda second: True, meanwhile=learners)
    if when == "after":
        lecture.end()

    stored, key = server.stored_bytes(), unsigned(token)[0]
    assert name.encode() in stored
    seats = [unsigned(learner.joined["ticket"])[0].encode() for learner in [named, *unnamed]]
    assert not any(secret in stored for secret in (b"Secret Name", b"JFIF", b"/9j/4", *seats))
    assert "does not show who you are" in course.my_data(guest, token + "x", name).text
    (held,) = course.my_data(guest, token, name, download="").json()["lectures"]
    assert (held["name"], "for 30 days" in held["wording"]) == (name, True)
    assert any(row["score"] for row in held["timeline"])

    assert "Erased" in course.my_data(guest, token, name, erase="").text
    if when == "during":
        eventually(lambda: ("erased", None) in named.heard)
        dashboard.until(lambda second: second["points"])
        lecture.end()
    assert not any(secret.encode() in server.stored_bytes() for secret in (name, key))
    assert any(point[3] for point in lecture.record()["points"])


def test_a_shared_browser_reaches_one_name_at_a_time_and_the_instructor_can_erase_another(
    server, lecture
):
    course, guest, names = lecture.course, Person(server.url), ("Alice Shared", "Bob Shared")
    tokens = [lecture.learner("name", name=name).joined["identity"] for name in names]
    lecture.dashboard().until(lambda second: len(second["named"]) == 2)
    lecture.end()
    page = course.my_data(guest, " ".join(tokens), "bob shared").text
    assert [name in page for name in names] == [False, True]
    course.my_data(guest, " ".join(tokens), "Bob Shared", erase="")
    assert [name.encode() in server.stored_bytes() for name in names] == [True, False]

    (key,) = re.findall(r'<option value="([^"]+)">Alice', course.instructor.get(lecture.path).text)
    for own, is_kept in ((server.admin.new_course(), True), (course, False)):
        server.admin.post(f"{own.path}/learners/erase", "/", key=key)
        assert (b"Alice Shared" in server.stored_bytes()) == is_kept


def test_names_expire_by_themselves_and_deleting_leaves_no_row(new_server):
    server = new_server()
    server.set_up_admin()
    empty, person = row_counts(server), server.new_instructor("Gone Soon")
    course = person.new_course("Doomed course")
    course.enrol(b"Listed Learner <listed@example.edu>")
    old, recent = past_lecture(server, course, 0), past_lecture(server, course, 9)
    server.stop()
    server.start()
    eventually(lambda: "Amara" not in person.get(old.path).text)  # that one is five weeks old
    assert ("Amara" in person.get(recent.path).text, bool(old.record()["figures"])) == (True, True)
    with database_of(server) as db:
        db.write(tidy, 1, time.time())
    assert {"learners", "attendances"}.isdisjoint(row_counts(server))

    before = row_counts(server)
    assert person.post(f"{recent.path}/delete", "/").status_code == 400
    person.post(f"{recent.path}/delete", "/", certain="y")
    assert row_counts(server)["buckets"] == before["buckets"] / 2

    running, page = course.start(), server.page_of(person)
    assert "still running" in server.admin.post(f"{page}/delete", "/", certain="y").text
    running.end()
    server.admin.post(f"{page}/delete", "/", certain="y")
    left = row_counts(server)
    assert (left.pop("audit_log") > empty.pop("audit_log") + 3, left) == (True, empty)
    assert not any(
        text in server.stored_bytes() for text in (b"Gone Soon", b"Doomed", b"Listed Learner")
    )
    log = server.admin.get("/admin/audit").text
    (tag,) = re.findall(r"Deleted: (person \w+)", log)
    assert re.search(rf"Deleted {tag}</td>\s*<td>.*imported a roster.*\(deleted course \w+\)", log)


def test_the_audit_log_says_who_saw_names_and_who_changed_what(server):
    person = server.new_instructor("Audited Person")
    lecture = past_lecture(server, course := person.new_course("Audited course"))
    for path in ("", "", "/export.csv", "/export.xlsx"):
        person.get(lecture.path + path)
    course.change(title="Audited course", threshold=60)
    course.add_staff(server.admin)
    server.admin.post("/admin/models/use", "/admin", name="readroom")
    rows = server.admin.get("/admin/audit").text.split("<tr>")
    assert "Changed models: chose readroom@" in rows[2]
    assert [
        re.search(r"<td>(\w[^<]*: [^<]*)", row)[1] for row in rows if "Audited Person" in row
    ] == [
        "Changed roles: made assistant",
        "Changed settings: threshold = 60",
        "Exported named data: xlsx",
        "Viewed named data: the report",
        "Changed roles: accepted an invitation",
    ]
