import re

from playwright.sync_api import expect

from tests.support.pages import assert_usable, button, heading, is_working


def test_the_demo_shows_a_marked_class_your_own_row_an_alert_and_every_page(open_browser, demo_url):
    context = open_browser(timezone_id="Asia/Kathmandu", locale="en-GB")
    page = context.new_page()
    page.goto(demo_url)
    expect(page.locator("#coverage")).to_contain_text("of 25 learners")
    expect(page.locator("#named .tag:visible")).to_have_count(14)
    expect(page.get_by_role("row", name="Portrait (replayed)")).to_contain_text("%")
    local = page.evaluate(
        "new Date(document.querySelector('time').dateTime).toTimeString().slice(0, 5)"
    )
    expect(page.locator("time")).to_contain_text(local)

    with context.expect_page() as window:
        button(page, "Join by name with your camera").click()
    is_working(window.value)
    expect(page.get_by_role("row", name=re.compile(r"^You \d"))).to_be_visible()
    expect(page.locator("#alert")).to_contain_text("The class is disengaged", timeout=60_000)
    expect(window.value.get_by_text("How closely were you following")).to_be_visible()
    expect(page.locator("#distribution")).to_be_visible()
    expect(page.locator("[data-signal=lost]")).not_to_have_text("0")
    assert_usable(page)

    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "End lecture").click()
    expect(heading(page, "Moments")).to_be_visible()
    for path in (
        "/lectures/1",
        "/lectures/1/markers",
        "/courses/1",
        "/courses/1/settings",
        "/courses/1/staff",
        "/account",
        "/forgotten",
        "/",
        "/j",
        "/sign-in",
        "/model-card",
        "/nowhere",
    ):
        page.goto(demo_url + path)
        assert_usable(page)

    page.goto(demo_url)
    button(page, "A lecture without cameras").click()
    expect(page.locator("#coverage")).to_have_text("24 present")
    button(page, "Look as the admin").click()
    assert_usable(page)
    page.get_by_role("link", name="Sampling and bias").click()
    expect(page.get_by_text("Only its instructor sees a learner's")).to_be_visible()
