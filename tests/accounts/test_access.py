import re

import pytest
from socketio.exceptions import ConnectionError as SocketRefused

from readroom.factory import close_app, create_app
from readroom.settings import Settings
from tests.support.server import PASSWORD, Person
from tests.support.waiting import eventually

OPEN_TO_ALL = {
    "static",
    "healthz",
    "accounts.sign_in",
    "accounts.welcome",
    "live.enter_code",
    "live.learner",
    "live.model_card",
}
OPEN_TO_INSTRUCTORS = {"courses.index", "accounts.sign_out"}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    app = create_app(Settings(data_dir=tmp_path_factory.mktemp("rules")))
    close_app(app)
    return list(app.url_map.iter_rules())


def sweep(person, rules, lecture, but):
    """The answer to every other route, asked about someone else's course and lecture."""
    ids = {"course_id": lecture.course.path.rpartition("/")[2], "lecture_id": str(lecture.id)}
    for rule in (rule for rule in rules if rule.endpoint not in but):
        path = re.sub(r"<id:(\w+)>", lambda match: ids[match[1]], rule.rule)
        path = re.sub(r"<any\((\w+).*?>", r"\1", path)
        if "GET" in rule.methods:
            yield person.get(path)
        if "POST" in rule.methods:
            yield person.post(path, "/sign-in", title="Taken", threshold="10")


def test_a_guest_is_sent_to_sign_in_from_every_route_that_is_not_public(server, rules, lecture):
    answers = list(sweep(Person(server.url), rules, lecture, OPEN_TO_ALL))
    assert len(answers) >= 10
    assert all("/sign-in" in answer.url for answer in answers)


def test_an_instructor_reaches_nothing_of_anothers(server, rules, lecture):
    other = server.new_instructor()
    statuses = {
        a.status_code for a in sweep(other, rules, lecture, OPEN_TO_ALL | OPEN_TO_INSTRUCTORS)
    }
    assert statuses == {403, 404}
    assert lecture.course.path not in other.get("/").text
    for person in (other, Person(server.url)):
        with pytest.raises(SocketRefused):
            lecture.dashboard(person)


def test_an_admin_sees_anothers_class_figures_and_no_names(server):
    lecture = server.new_instructor().new_course().start()
    lecture.learner("name", name="Ada Lovelace")
    lecture.dashboard().until(lambda second: second["named"])
    with pytest.raises(SocketRefused):
        lecture.dashboard(server.admin)
    assert server.admin.post(f"{lecture.path}/end", "/").status_code == 404
    assert "still running" in server.admin.get(lecture.path).text
    lecture.close()
    assert "Ada Lovelace" in lecture.instructor.get(lecture.path).text
    assert "Ada Lovelace" not in server.admin.get(lecture.path).text


def test_another_sites_page_can_neither_post_nor_open_the_socket(server, lecture):
    assert server.admin.http.post(f"{server.url}{lecture.path}/end").status_code == 400
    with pytest.raises(SocketRefused):
        lecture.dashboard(websocket_extra_options={"origin": "https://elsewhere.example"})


def test_signing_out_closes_the_socket_and_spoils_a_copied_cookie(server):
    instructor = server.new_instructor()
    dashboard = instructor.new_course().start().dashboard()
    thief = Person(server.url)
    thief.http.cookies = instructor.http.cookies.copy()
    assert "Your courses" in thief.get("/").text
    instructor.post("/sign-out", "/")
    eventually(lambda: not dashboard.is_connected)
    assert "/sign-in" in thief.get("/").url


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/admin", "/admin"), ("//elsewhere.invalid", "/"), ("/\\elsewhere.invalid", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(server, wanted, reached):
    page = Person(server.url).post(
        f"/sign-in?next={wanted}", email=server.admin.email.upper(), password=PASSWORD
    )
    assert page.url == server.url + reached


def test_guessing_one_password_is_stopped_and_locks_nobody_else_out(server):
    victim, guesser = server.new_instructor(), Person(server.url)
    statuses = [
        guesser.post("/sign-in", email=victim.email, password="guess").status_code
        for _ in range(11)
    ]
    assert statuses == [401] * 10 + [429]
    assert guesser.post("/sign-in", email=server.admin.email, password=PASSWORD).status_code == 200


def test_a_used_address_does_not_spend_the_invitation(server):
    link = re.search(r"/welcome/[\w-]+", server.admin.post("/admin/invitations", "/admin").text)[0]
    person = Person(server.url)
    assert (
        "already has an account"
        in person.post(link, name="Pat", email=server.admin.email, password=PASSWORD).text
    )
    assert person.accept(link).get("/admin").status_code == 403


def test_an_id_too_large_for_the_database_is_not_found(server):
    assert server.admin.get(f"/lectures/{10**30}").status_code == 404
