import json
import re
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from socketio.exceptions import ConnectionError as SocketRefused

from readroom.launching import usable_port
from tests.support.server import PASSWORD, Person, Server, run_readroom
from tests.support.sockets import Learner
from tests.support.waiting import eventually

NEW_PASSWORD = "quite another sentence"


def link_in(text):
    return re.search(r"/(welcome|reset|j/\w+/pass)/[\w.-]+", text)[0]


def can_sign_in(person, password):
    return Person(person.url).post("/sign-in", email=person.email, password=password).ok


def test_a_reset_link_works_once_and_signs_everything_else_out(server):
    person = server.new_instructor()
    dashboard = person.new_course().start().dashboard()
    link = link_in(server.admin.post(f"{server.page_of(person)}/reset", "/admin").text)
    assert "easy to guess" in Person(server.url).post(link, password="password1234").text
    assert "Your courses" in Person(server.url).post(link, password=NEW_PASSWORD).text
    eventually(lambda: not dashboard.is_connected)
    assert (person.get(link).status_code, "/sign-in" in person.get("/").url) == (404, True)
    assert (can_sign_in(person, PASSWORD), can_sign_in(person, NEW_PASSWORD)) == (False, True)


def test_changing_a_password_takes_the_current_one(server):
    person = server.new_instructor()
    assert "not your current" in person.post("/account", current="x", password=NEW_PASSWORD).text
    person.post("/account", current=PASSWORD, password=NEW_PASSWORD)
    assert can_sign_in(person, NEW_PASSWORD)


def test_deactivation_and_leaving_the_staff_close_open_sockets(server):
    lecture, assistant = server.new_instructor().new_course().start(), server.new_instructor()
    course, own_page = lecture.course, server.page_of(lecture.instructor)
    course.add_staff(assistant)
    theirs, own = lecture.dashboard(assistant), lecture.dashboard()
    assert "no table" in assistant.get(f"{lecture.path}/export.csv?table=learners").text

    def remove(page):
        return course.instructor.post(
            f"{course.path}/staff/remove", "/", user=page.rpartition("/")[2]
        )

    assert "needs an instructor" in remove(own_page).text
    remove(server.page_of(assistant))
    eventually(lambda: not theirs.is_connected)
    assert own.is_connected
    server.admin.post(own_page, role="instructor")
    eventually(lambda: not own.is_connected)
    assert not can_sign_in(course.instructor, PASSWORD)


def test_the_last_admin_stays_and_a_command_recovers_one_who_is_locked_out(server):
    refused = server.admin.post(server.page_of(server.admin), role="instructor", is_active="y")
    assert "without an admin" in refused.text
    person = server.new_instructor()
    server.admin.post(page := server.page_of(person), role="instructor")
    printed = run_readroom("recover", person.email.upper(), **server.variables).stdout
    person.post(link_in(printed), password=NEW_PASSWORD)
    assert "recovered an admin" in person.get("/admin/audit").text
    server.admin.post(page, role="instructor")


@pytest.mark.parametrize("change", [{"role": "admin"}, {"role": "instructor", "is_active": "y"}])
def test_the_links_of_an_admin_end_with_their_rights(server, change):
    leaver, other = server.new_instructor(role="admin"), server.new_instructor()
    links = [
        link_in(leaver.post("/admin/invitations", "/admin", role="admin").text),
        link_in(leaver.post(f"{server.page_of(other)}/reset", "/admin").text),
        link_in(leaver.new_course().add_staff(Person(server.url)).text),
    ]
    assert all(Person(server.url).get(link).ok for link in links)
    server.admin.post(server.page_of(leaver), **change)
    assert [Person(server.url).get(link).status_code for link in links] == [404] * 3


def test_an_invitation_to_a_course_ends_when_its_maker_leaves_the_staff(server):
    course = server.new_instructor().new_course()
    link = link_in(course.add_staff(Person(server.url)).text)
    server.admin.post(f"{course.path}/staff", email=server.admin.email, role="instructor")
    assert Person(server.url).get(link).ok
    maker = server.page_of(course.instructor).rpartition("/")[2]
    server.admin.post(f"{course.path}/staff/remove", "/", user=maker)
    assert Person(server.url).get(link).status_code == 404


def test_an_instructor_removes_someone_and_locks_the_lecture(lecture):
    dashboard, early = lecture.dashboard(), lecture.learner("none")
    pest = lecture.learner("name", name="Pest")
    ((*_, key),) = dashboard.until(lambda second: second["named"])["named"]
    dashboard.ask("remove", {"key": key})
    eventually(lambda: not pest.is_connected)
    for tokens in (
        {"ticket": pest.joined["ticket"], "choice": "none"},
        {"identity": pest.joined["identity"], "choice": "name"},
    ):
        assert lecture.learner().join(**tokens)["code"] == "removed"
    dashboard.ask("lock", {"on": True})
    assert lecture.learner().join(choice="none")["code"] == "locked"
    assert lecture.learner().join(ticket=early.joined["ticket"])["status"] == "joined"


class Inbox(list):
    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        text = message_from_bytes(envelope.content, policy=policy.default).get_content()
        self.append((envelope.rcpt_tos, text))
        return "250 OK"

    def link_for(self, email):
        to, text = eventually(lambda: self and self.pop())
        assert to == [email]
        return link_in(text)


def test_with_a_mail_server_links_are_mailed_and_not_shown(tmp_path):
    post_office = Controller(inbox := Inbox(), "127.0.0.1", usable_port("127.0.0.1", 0))
    post_office.start()
    server = Server(tmp_path / "data", READROOM_MAIL_FROM="readroom@example.edu")
    server.variables["READROOM_SMTP_URL"] = f"smtp://127.0.0.1:{post_office.port}"
    server.variables["READROOM_PUBLIC_URL"] = server.url
    try:
        admin, person, learner = (
            server.start().set_up_admin(),
            Person(server.url),
            Person(server.url),
        )
        assert (
            "/welcome/" not in admin.post("/admin/invitations", "/admin", email=person.email).text
        )
        course = person.accept(inbox.link_for(person.email)).new_course(
            "Stats\r\nBcc: x@example.edu"
        )

        answers = [
            Person(server.url).post("/forgotten", email=e).text
            for e in ("no@example.edu", person.email)
        ]
        assert all("on its way" in answer for answer in answers)
        assert "new password" in person.get(inbox.link_for(person.email)).text

        course.change(is_open=None, title="Stats\r\nBcc: x@example.edu")
        course.enrol(f"Ada <{learner.email}>".encode())
        for email in ("no@example.edu", learner.email):
            learner.post(f"/j/{course.code}", email=email)
        assert "Signed in as" in learner.get(inbox.link_for(learner.email)).text
        assert inbox == []
        post_office.stop()
        assert "/welcome/" in admin.post("/admin/invitations", "/admin", email="b@example.edu").text
    finally:
        server.stop()


def test_guessing_codes_is_stopped_while_five_hundred_join_from_one_address(new_server):
    server = new_server()
    course, campus = server.set_up_admin().new_course(), Person(server.url)
    course.start()

    def arrive(number):
        if number % 5 == 0:
            assert campus.get("/j/MISTYPED").status_code == 404
        assert campus.get(f"/j/{course.code}").ok
        learner = Learner(server.url, course.code)
        status = learner.join(choice="none")["status"]
        learner.client.disconnect()
        return status

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(arrive, range(500))) == ["joined"] * 500
    assert 429 in [campus.get("/j/GUESSING").status_code for _ in range(610)]
    with pytest.raises(SocketRefused):
        Learner(server.url, course.code)


def test_pages_carry_their_protective_headers_and_the_log_is_json_without_secrets(server):
    person = server.new_instructor("Grace Unlogged")
    Person(server.url).post("/sign-in", email=person.email, password="not this one")
    answer = Person(server.url).get("/sign-in")
    assert "unsafe" not in (policy := answer.headers["Content-Security-Policy"])
    assert "frame-ancestors 'none'" in policy
    assert all(flag in answer.headers["Set-Cookie"] for flag in ("HttpOnly", "SameSite=Lax"))
    assert person.get("/").headers["Cache-Control"] == "no-store"
    lines = [
        line
        for line in server.output().splitlines()
        if "running at" not in line and "Create the" not in line
    ]
    assert "wrong password" in [json.loads(line)["message"] for line in lines]
    assert not any(secret in server.output() for secret in ("Unlogged", person.email, "not this"))


def test_a_typed_address_gets_a_course_only_by_its_link_and_loses_the_account_to_recovery(server):
    course, squatter = server.admin.new_course(), server.new_instructor(is_verified=False)
    link = link_in(course.add_staff(squatter).text)
    assert squatter.get(course.path).status_code == 404
    assert "/sign-in" in Person(server.url).get(link).url
    squatter.post(link)
    assert squatter.get(course.path).ok
    run_readroom("recover", squatter.email, **server.variables)
    assert ("/sign-in" in squatter.get("/admin").url, can_sign_in(squatter, PASSWORD)) == (
        True,
        False,
    )
    server.admin.post(server.page_of(squatter), role="instructor")
