"""What must be refused, by LTI and by OpenID Connect alike."""

import re
import time

import pytest
from joserfc.jwk import RSAKey

from tests.support.platform import CLAIM, Platform
from tests.support.server import PASSWORD, Person, Server

SPOILED = {
    "expired": {"exp": int(time.time()) - 600},
    "another nonce": {"nonce": "other"},
    "another audience": {"aud": "other"},
    "another issuer": {"iss": "https://other.example"},
    "wrongly signed": {},
}


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    platform = Platform()
    oidc = {"ISSUER": platform.url, "CLIENT_ID": "tool", "CLIENT_SECRET": "secret"}
    variables = {f"READROOM_OIDC_{name}": value for name, value in oidc.items()}
    server = Server(tmp_path_factory.mktemp("campus") / "data", **variables).start()
    platform.register(server.set_up_admin())
    yield server, platform
    server.stop()
    platform.stop()
    assert not server.has_crashed()


@pytest.fixture(autouse=True)
def unspoiled(campus):
    platform = campus[1]
    platform.changes, platform.signing_key = {}, platform.key


def token_form(person, platform, role="instructor", name="Ann", course="Optics"):
    page = person.get("/lti/begin", params=platform.hints(role, name, course)).text
    return dict(re.findall(r'name="(\w+)" value="(.*?)"', page))


def launch(person, platform, **who):
    return person.http.post(f"{person.url}/lti/enter", token_form(person, platform, **who))


def sign_on(person, platform):
    return person.get("/oidc/start")


@pytest.mark.parametrize("way", [launch, sign_on])
@pytest.mark.parametrize("fault", SPOILED)
def test_a_spoiled_token_is_refused(campus, way, fault):
    (server, platform), person = campus, Person(campus[0].url)
    assert way(Person(server.url), platform).ok
    platform.changes = SPOILED[fault]
    if fault == "wrongly signed":
        platform.signing_key = RSAKey.generate_key(2048)
    assert way(person, platform).status_code == 401
    assert "/sign-in" in person.get("/").url


@pytest.mark.parametrize("claim", ["deployment_id", "message_type", "context", "roles"])
def test_a_launch_of_another_deployment_or_kind_is_refused(campus, claim):
    server, platform = campus
    platform.changes = {CLAIM + claim: "other"}
    assert launch(Person(server.url), platform).status_code == 401


def test_a_token_is_of_no_use_again_even_with_the_cookie_that_began_it(campus):
    server, platform = campus
    person, copy = Person(server.url), Person(server.url)
    form = token_form(person, platform)
    assert copy.http.post(f"{server.url}/lti/enter", form).status_code == 401
    copy.http.cookies = person.http.cookies.copy()
    assert [p.http.post(f"{server.url}/lti/enter", form).status_code for p in (person, copy)] == [
        200,
        401,
    ]

    to_provider = person.get("/oidc/start", allow_redirects=False).headers["Location"]
    callback = person.http.get(to_provider, allow_redirects=False).headers["Location"]
    copy.http.cookies = person.http.cookies.copy()
    assert [p.http.get(callback).status_code for p in (person, copy)] == [200, 401]


def test_roles_follow_the_platform_and_a_learner_leaves_no_row(campus):
    server, platform = campus
    person, who = Person(server.url), {"name": "Changing Roles", "course": "Waves"}
    assert "not opened this link yet" in launch(person, platform, role="learner", **who).text
    course = launch(Person(server.url), platform, course="Waves").url
    assert launch(person, platform, role="assistant", **who).url == course
    assert person.http.get(f"{course}/settings").status_code == 403
    assert "/j/" in launch(person, platform, role="learner", **who).url
    assert "/sign-in" in person.http.get(course).url
    assert launch(person, platform, role="learner", name="Never Stored", course="Waves").ok
    assert b"Never Stored" not in server.stored_bytes()


def test_an_address_takes_an_account_only_when_both_sides_have_verified_it(campus):
    server, platform = campus
    link = re.search(
        r"/welcome/[\w-]+",
        server.admin.post("/admin/invitations", "/admin", email="vip@example.edu").text,
    )[0]
    Person(server.url).accept(link).new_course("The VIP's own")
    typed = server.new_instructor(is_verified=False)
    typed.new_course("Of a typed address")

    def courses(way, sub, email, is_verified):
        platform.changes = {"sub": sub, "email": email, "email_verified": is_verified}
        way(person := Person(server.url), platform)
        return person.get("/").text

    assert "VIP" not in courses(sign_on, "a", "vip@example.edu", False)
    assert "VIP" not in courses(launch, "a", "vip@example.edu", True)
    assert "typed" not in courses(sign_on, "b", typed.email, True)
    assert "VIP" in courses(sign_on, "c", "VIP@example.edu", True)
    assert "VIP" not in courses(sign_on, "the next holder", "vip@example.edu", True)

    platform.changes = {"sub": "b"}
    typed.post("/oidc/connect", "/account", password=PASSWORD)
    assert "is connected" in sign_on(typed, platform).text
    assert "typed" in courses(sign_on, "b", "any@example.edu", False)
