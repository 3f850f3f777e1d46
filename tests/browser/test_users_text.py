"""Whatever people type stays text, on every page and in every export; and a guest's own data."""

import io
import re

import openpyxl
from playwright.sync_api import expect

from tests.support.pages import (
    assert_usable,
    button,
    choose,
    heading,
    is_working,
    opened,
    signed_in,
)

TYPED = "=1+1\"'></title><script>x()</script><u id=bad> שלום 🎓"


def test_every_field_stays_text_everywhere(server, open_browser):
    instructor = server.new_instructor(TYPED)
    course = instructor.new_course(TYPED)
    quoted = TYPED.replace('"', '""')
    roster = f'Name,Email,Student ID\n"{quoted}",=a@example.edu,"@{quoted}"'.encode()
    assert "<u id" not in course.preview(roster).text
    course.enrol(roster)
    lecture, context = course.start(TYPED), open_browser()
    page = signed_in(context, instructor)
    page.goto(server.url + lecture.path)
    lecture.dashboard().ask("mark", {"kind": "topic", "label": TYPED})
    learner = opened(context.browser.new_context(), lecture)
    choose(learner, "By name", TYPED)
    is_working(learner)
    expect(page.locator("#named bdi")).to_have_text(TYPED)
    lecture.close()
    lecture.upload(f"WEBVTT\n\n00:00.000 --> 00:09.000\n{TYPED}".encode())
    instructor.post(
        f"{lecture.path}/edit", title=TYPED, recording='https://example.edu/"><u/id=bad>'
    )
    urls = dict.fromkeys(("issuer", "sign_on_url", "keys_url"), f"https://example.edu/{TYPED}")
    server.admin.post("/admin/platforms", name=TYPED, client_id=TYPED, deployments=TYPED, **urls)

    def is_text(shown):
        assert (shown.locator("#bad").count(), TYPED[4:] in shown.locator("main").inner_text()) == (
            0,
            True,
        ), shown.url

    for path in (
        "/",
        "/account",
        *(course.path + p for p in ("", "/settings", "/staff", "/roster")),
        *(lecture.path + p for p in ("", "/markers", "/edit", "/transcript?q=script")),
    ):
        page.goto(server.url + path)
        is_text(page)
    admin = signed_in(context.browser.new_context(), server.admin)
    for path in (
        "/admin",
        server.page_of(instructor),
        "/admin/lectures?q=script",
        "/admin/audit",
        "/admin/platforms",
        "/admin/index/thresholds",
    ):
        admin.goto(server.url + path)
        is_text(admin)
    is_text(learner)
    learner.goto(f"{course.link}/my-data")
    expect(button(learner, "Download")).to_be_visible()
    is_text(learner)

    for path in (lecture.path, course.path):
        book = openpyxl.load_workbook(io.BytesIO(instructor.get(f"{path}/export.xlsx").content))
        cells = [cell for sheet in book for row in sheet for cell in row]
        assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
        assert instructor.get(f"{path}/export.json").json()["learners"][0]["name"] == TYPED
    files = [
        f"{lecture.path}/export.csv?table={table}" for table in [*book.sheetnames, "transcript"]
    ]
    for path in (*files, f"{course.path}/roster/links.csv"):
        assert not re.search(r'(^|,)"?[=@]', instructor.get(path).text, re.MULTILINE), path


def test_a_guest_who_leaves_by_name_is_offered_erasure_and_takes_it(open_browser, lecture):
    page = opened(open_browser(), lecture)
    choose(page, "By name", "Ada Leaving")
    is_working(page)
    button(page, "Change what I share").click()
    choose(page, "No camera")
    with page.context.expect_page() as window:
        page.get_by_role("link", name="See or erase").click()
    data = window.value
    data.get_by_text("What you were shown").click()
    expect(data.get_by_text("You can erase them sooner")).to_be_visible()
    assert_usable(data)
    with data.expect_download() as download:
        button(data, "Download").click()
    assert "Ada Leaving" in download.value.path().read_text()
    data.on("dialog", lambda dialog: dialog.accept())
    button(data, "Erase it all").click()
    expect(data.get_by_text("No lecture holds anything")).to_be_visible()
    expect(heading(page, "without a camera")).to_be_visible()
    lecture.end()
    assert "Ada Leaving" not in lecture.instructor.get(lecture.path).text + data.evaluate(
        "JSON.stringify(localStorage)"
    )


def test_a_shared_browser_shows_the_last_name_and_can_forget_them_all(open_browser, lecture):
    page = opened(open_browser(), lecture)
    page.on("dialog", lambda dialog: dialog.accept())
    for name in ("Alice First", "Bob Second"):
        choose(page, "By name", name)
        is_working(page)
        button(page, "Change what I share").click()
    lecture.end()
    lecture.course.enrol(b"Rita Roster <rita@example.edu>")
    page.goto(lecture.course.personal_links()["Rita Roster"])
    page.goto(f"{lecture.course.link}/my-data")
    expect(page.get_by_text("No lecture holds anything")).to_be_visible()
    page.context.clear_cookies()
    page.goto(f"{lecture.course.link}/my-data")
    expect(page.locator("article")).to_have_text([re.compile("Bob Second")])
    button(page, "Erase it all").click()
    expect(page.get_by_role("status")).to_contain_text("Erased")
    page.goto(f"{lecture.course.link}/my-data")
    page.get_by_label("Another name").fill("alice first")
    expect(page.locator("article")).to_have_count(0)
    button(page, "Look it up").click()
    expect(page.locator("article")).to_have_text([re.compile("Alice First")])
    button(page, "Forget me").click()
    expect(page.get_by_text("This browser does not show who you are")).to_be_visible()
