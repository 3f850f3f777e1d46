import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
import requests
from playwright.sync_api import expect

from readroom.launching import usable_port
from tests.support.pages import assert_usable, button, choose, heading, is_working, signed_in
from tests.support.platform import Platform
from tests.support.waiting import eventually

PEOPLE = [
    {"sub": "kim", "name": "Kim Oh", "email": "kim@example.edu", "email_verified": True},
    {"sub": "lee", "name": "Lee Wu", "email": "lee@example.edu", "email_verified": True},
    {"sub": "fake", "name": "Not Lee", "email": "lee@example.edu", "email_verified": False},
]
PROVIDERS_OWN = {"PYTHONPATH": f"{sys.prefix}/provider"}  # see the Makefile


@pytest.fixture
def provider():
    port = usable_port("127.0.0.1", 0)
    people = [part for claims in PEOPLE for part in ("--user-claims", json.dumps(claims))]
    command = [sys.executable, "-m", "oidc_provider_mock", "-p", str(port), "-n", "true", *people]
    with subprocess.Popen(
        command,
        stderr=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=os.environ | PROVIDERS_OWN,
    ) as process:

        def is_up():
            with suppress(requests.ConnectionError):
                return requests.get(f"http://127.0.0.1:{port}").ok

        eventually(is_up)
        yield f"http://localhost:{port}"
        process.terminate()


def test_an_instructor_and_a_rosters_learner_sign_on(new_server, provider, open_browser):
    oidc = {"ISSUER": provider, "CLIENT_ID": "readroom", "CLIENT_SECRET": "secret"}
    server = new_server(**{f"READROOM_OIDC_{name}": value for name, value in oidc.items()})
    server.set_up_admin().post("/admin/invitations", "/admin", email="kim@example.edu")
    context = open_browser()
    context.route(
        lambda url: "localhost" not in url and "127.0.0.1" not in url, lambda route: route.abort()
    )

    def sign_on(page, url, who):
        page.goto(url)
        button(page, "Sign in with your institution").click()
        page.get_by_role("button", name=who, exact=True).first.click()

    sign_on(page := context.new_page(), server.url, "kim")
    page.get_by_label("Course title").fill("Optics")
    button(page, "Create course").click()
    link = page.locator(".copyable a").inner_text()
    page.get_by_role("link", name="Roster").click()
    page.get_by_label("Or paste a list").fill("Lee Wu, LEE@example.edu")
    button(page, "Preview").click()
    assert_usable(page)
    button(page, "Import").click()
    assert_usable(page)
    page.get_by_role("link", name="Change that").click()
    page.get_by_label("Open to guests").uncheck()
    button(page, "Save").click()
    button(page, "Start lecture").click()

    learner = open_browser().new_page()
    learner.route(
        lambda url: "localhost" not in url and "127.0.0.1" not in url, lambda route: route.abort()
    )
    sign_on(learner, link, "fake")
    expect(learner.get_by_text("no verified email address")).to_be_visible()
    assert_usable(learner)
    sign_on(learner, link, "lee")
    choose(learner, "By name")
    expect(page.locator("#named")).to_contain_text("Lee Wu")
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Remove Lee Wu").click()
    expect(heading(learner, "no longer in this lecture")).to_be_visible()


def test_a_platforms_link_leaves_its_frame_for_the_course_and_the_lecture(server, open_browser):
    platform = Platform()
    platform.register(server.admin)

    def launch(role, name):
        page = open_browser().new_page()
        page.goto(f"{platform.url}/course?role={role}&name={name}")
        button(page, "readroom").click()
        with page.context.expect_page() as window:
            page.frame_locator("iframe").get_by_role("button", name="Open readroom").click()
        return window.value

    instructor = launch("instructor", "Ann")
    expect(heading(instructor, "Optics")).to_be_visible()
    button(instructor, "Start lecture").click()
    learner = launch("learner", "Unstored Bob")
    choose(learner, "Class total only")
    is_working(learner)
    assert learner.evaluate("window.top === window")
    expect(instructor.locator("#coverage")).to_have_text("From 0 of 1 learner")
    platform.stop()
    assert b"Unstored" not in server.stored_bytes()

    admin = signed_in(instructor.context.browser.new_context(), server.admin)
    for path in ("/admin", "/admin/platforms", "/admin/audit", "/admin/people/1"):
        admin.goto(server.url + path)
        assert_usable(admin)
