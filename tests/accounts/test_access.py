import re

import pytest
from socketio.exceptions import ConnectionError as SocketRefused

from tests.support.server import PASSWORD, Person
from tests.support.waiting import eventually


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
