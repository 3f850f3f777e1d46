"""A whole lecture, from the first start, with a real face as the camera."""

import os
import re
import signal

from playwright.sync_api import expect

from readroom.datasets import corpus
from readroom.simulate import camera
from tests.support.pages import button, choose, heading, is_working, signed_in
from tests.support.server import PASSWORD

# Notes when the camera check ends and when a score first shows, each by its own page's clock.
STOPWATCH = """new MutationObserver(() => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    if (text("#working")?.includes("Working")) window.checkedAt ??= Date.now();
    if (Number(text("#named tbody td")) > 0) window.scoredAt ??= Date.now();
}).observe(document, {subtree: true, childList: true})"""


def head_turn(faces):
    """Someone who was not trained on faces the camera, turns away, turns back, and leaves."""
    stills = {
        p.pose: str(p.path)
        for p in corpus.pointing04(faces)
        if p.held_out and p.group == "person101"
    }
    script = [(0, 12), (15, 1), (30, 1), (45, 1), (60, 12), (30, 1), (0, 14)]
    seconds = [
        frame for yaw, length in script for frame in camera.record(stills[yaw, 0], length, seed=yaw)
    ]
    return seconds + 3 * camera.record(str(faces / "clips" / "no-face-1.mp4"), 40, seed=0)


def test_a_lecture_from_the_first_start_to_its_stored_timeline(faces, new_server, open_browser):
    server, context = new_server(), open_browser(head_turn(faces))
    context.add_init_script(STOPWATCH)
    instructor, learner = context.new_page(), context.new_page()
    instructor.goto(server.url + server.setup_path())
    for label, text in (("Your name", "Pat"), ("Email", "pat@example.edu"), ("Password", PASSWORD)):
        instructor.get_by_label(label).fill(text)
    instructor.get_by_label("All are outside").check()
    button(instructor, "Create account").click()
    instructor.get_by_label("Course title").fill("Statistics")
    button(instructor, "Create course").click()

    learner.goto(instructor.locator(".copyable a").inner_text())
    expect(heading(learner, "Waiting for")).to_be_visible()
    button(instructor, "Start lecture").click()
    choose(learner, "By name", "<b>Ada</b>")
    is_working(learner)
    score, alert = instructor.locator("#named tbody td").first, instructor.locator("#alert")
    expect(score).to_have_text(re.compile(r"^[789]\d$"))
    assert instructor.evaluate("scoredAt") - learner.evaluate("checkedAt") < 2000
    expect(instructor.locator("#named bdi")).to_have_text("<b>Ada</b>")
    expect(instructor.locator("#coverage")).to_have_text("From 1 of 1 learner")

    expect(score).to_have_text(re.compile(r"^[1-4]?\d$"))
    expect(alert).to_be_empty()
    expect(alert).to_contain_text("The class is disengaged")
    instructor.reload()
    expect(alert).to_contain_text("The class is disengaged")
    expect(alert).to_contain_text("The class recovered")

    expect(score).to_have_text("unknown")
    expect(instructor.locator("#score")).to_have_text("–")
    expect(learner.locator("#working")).to_contain_text("out of view")
    expect(instructor.locator("#timeline")).to_have_attribute("aria-label", re.compile("lowest"))
    instructor.wait_for_timeout(6000)  # until the last bucket with a face in it has closed
    instructor.bring_to_front()
    timeline = instructor.locator("#timeline").get_attribute("aria-label")

    server.stop()
    expect(instructor.locator("#coverage")).to_have_text("Not connected")
    server.start()
    expect(instructor.locator("#named bdi")).to_have_text(
        "<b>Ada</b>"
    )  # both came back by themselves
    instructor.reload()
    expect(instructor.locator("#timeline")).to_have_attribute("aria-label", timeline)

    instructor.on("dialog", lambda dialog: dialog.accept())
    button(instructor, "End lecture").click()
    expect(heading(learner, "has ended")).to_be_visible()
    expect(instructor.locator("#alerts li")).to_contain_text("The class recovered")
    expect(instructor.locator("#timeline")).to_have_attribute("aria-label", timeline)
    stored = instructor.locator("#record").text_content()
    server.stop()
    server.start()
    instructor.reload()
    assert instructor.locator("#record").text_content() == stored


def test_a_silent_server_shows_on_both_pages_and_folded_names_stay_folded(new_server, open_browser):
    server, context = new_server(), open_browser()
    lecture = server.set_up_admin().new_course().start()
    instructor, learner = signed_in(context, server.admin), context.new_page()
    instructor.goto(server.url + lecture.path)
    learner.goto(lecture.course.link)
    choose(learner, "By name", "Ada")
    expect(instructor.locator("#coverage")).to_have_text("From 1 of 1 learner")

    os.killpg(server.process.pid, signal.SIGSTOP)
    try:
        expect(instructor.locator("#coverage")).to_have_text("Not connected", timeout=15_000)
        expect(learner.locator("#working")).to_contain_text("not answering", timeout=15_000)
    finally:
        os.killpg(server.process.pid, signal.SIGCONT)
    is_working(learner)

    expect(instructor.get_by_text("Ada")).to_be_visible()
    heading(instructor, "Sharing by name").click()
    lecture.end()
    expect(heading(instructor, "Shared by name")).to_be_visible()
    expect(instructor.locator("#named").get_by_text("Ada")).to_be_hidden()
