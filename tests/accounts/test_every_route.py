"""Every route and socket event, as every role. One that is not in these tables fails."""

import re
from urllib.parse import urlsplit

import pytest
from socketio.exceptions import ConnectionError as SocketRefused

from readroom.factory import close_app, create_app
from readroom.settings import Settings
from tests.support.server import Person

ROLES = {"guest", "learner", "assistant", "instructor", "other instructor", "admin"}
INSTRUCTOR, STAFF, ADMIN = {"instructor"}, {"instructor", "assistant"}, {"admin"}
ACCOUNTS, LISTED = ROLES - {"guest", "learner"}, {"learner"}
RULES = {
    "static healthz accounts.sign_in accounts.sign_out accounts.welcome accounts.forgotten "
    "accounts.reset live.enter_code live.personal live.model_card privacy.my_data oidc.start "
    "oidc.callback lti.login lti.begin lti.launch lti.enter lti.keys": ROLES,
    "live.learner": LISTED,
    "accounts.account oidc.connect GET:courses.index": ACCOUNTS,
    "POST:courses.index": ACCOUNTS - {"assistant"},
    "reports.course exports.course lectures.start lectures.end lectures.edit_markers "
    "edits.details edits.upload edits.transcript": STAFF,
    "reports.lecture exports.lecture": STAFF | ADMIN,
    "courses.settings roster.show roster.preview roster.apply roster.remove roster.links "
    "roster.mail_links privacy.delete_lecture privacy.delete_course "
    "privacy.erase_learner": INSTRUCTOR,
    "staff.show staff.remove": INSTRUCTOR | ADMIN,
    "metrics.metrics admin.index admin.audit_log admin.lectures.index admin.platforms.show "
    "admin.people.invite admin.people.withdraw admin.people.show admin.people.reset "
    "admin.people.delete admin.models.show admin.models.use admin.models.add admin.weights.show "
    "admin.weights.adopt_weights admin.weights.review": ADMIN,
}
EVENTS = {
    "/learner": ("join frame pause retake signal answer qr_code leave", LISTED),
    "/instructor": ("check_in mark dismiss lock remove names", STAFF),
}
ALLOWED = {name: roles for names, roles in RULES.items() for name in names.split()}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    app = create_app(Settings(data_dir=tmp_path_factory.mktemp("rules")))
    close_app(app)
    return app


@pytest.fixture
def cast(server):
    """A roster's course with a running lecture, and someone in each role."""
    course = server.new_instructor().new_course()
    people = {"guest": Person(server.url), "learner": Person(server.url), "admin": server.admin}
    people |= {
        "assistant": server.new_instructor(role="assistant"),
        "instructor": course.instructor,
    }
    people["other instructor"] = server.new_instructor()
    people["other instructor"].new_course()
    course.add_staff(people["assistant"])
    course.change(is_open=None)
    course.enrol(b"Name,Email\nAda,ada@example.edu")
    people["learner"].http.get(course.personal_links()["Ada"])
    lecture = course.start()
    yield lecture, people
    lecture.close()


def is_let_in(answer):
    to_sign_in = urlsplit(answer.headers.get("Location", "")).query.startswith("next=")
    # A public view also says 404 of a link that is not valid, but in its own words.
    is_hidden = answer.status_code == 404 and "The requested URL was not found" in answer.text
    assert answer.status_code < 500
    return not (to_sign_in or is_hidden or answer.status_code == 403)


def test_each_route_lets_in_just_those_that_its_rule_names(server, app, cast):
    lecture, people = cast
    values = {"course_id": lecture.course.path.rpartition("/")[2], "lecture_id": lecture.id}
    values |= {"user_id": server.page_of(people["assistant"]).rpartition("/")[2]}
    values |= {"code": lecture.course.code, "token": "none", "filename": "icon.svg", "kind": "csv"}
    rules = sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint == "accounts.sign_out")
    assert {name.rpartition(":")[2] for name in ALLOWED} == {rule.endpoint for rule in rules}

    for role, person in people.items():
        token = re.search(r'name="csrf_token"[^>]* value="([^"]+)"', person.get("/sign-in").text)[1]
        for rule in rules:
            if rule.endpoint == "accounts.sign_out" and role in ("admin", "instructor"):
                continue  # they are still needed
            path = re.sub(r"<(?:.*?:)?(\w+)>", lambda match: str(values[match[1]]), rule.rule)
            for method in sorted(rule.methods & {"GET", "POST"}):
                form = {"csrf_token": token} if method == "POST" else None
                answer = person.http.request(
                    method, server.url + path, data=form, allow_redirects=False
                )
                allowed = ALLOWED.get(f"{method}:{rule.endpoint}") or ALLOWED[rule.endpoint]
                assert is_let_in(answer) == (role in allowed), (role, method, path)


def test_each_socket_event_is_only_for_those_that_its_rule_names(app, cast):
    lecture, people = cast
    handlers = app.extensions["socketio"].server.handlers
    assert {name: set(own) - {"connect", "disconnect", "*"} for name, own in handlers.items()} == {
        name: set(events.split()) for name, (events, _) in EVENTS.items()
    }
    connect = {
        "/learner": lambda who: lecture.learner(person=who),
        "/instructor": lecture.dashboard,
    }
    for namespace, (events, allowed) in EVENTS.items():
        for role, person in people.items():
            if role not in allowed:
                with pytest.raises(SocketRefused):
                    connect[namespace](person)
                continue
            socket = connect[namespace](person)
            assert all(socket.ask(event)["status"] for event in events.split())

    learner = lecture.learner("none", people["learner"])
    learner.client.eio.send('2/instructor,["lock",{"on":true}]')  # without being connected to it
    assert learner.ask("lock", {"on": True})["code"] == "bad_request"
    assert not lecture.dashboard().until(lambda second: True)["locked"]
