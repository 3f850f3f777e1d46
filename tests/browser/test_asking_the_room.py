"""An instructor and several learners: check-ins, signals, markers, breaks and floating windows."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import (
    assert_usable,
    button,
    camera_is_on,
    choose,
    heading,
    is_working,
    opened,
    press,
    signed_in,
)
from tests.support.waiting import eventually

# Automation can neither hide a tab nor hear it, so note what the page asks the browser to do.
HIDDEN_AND_OVERHEARD = """
    Object.defineProperty(document, "hidden", {value: true});
    window.notes = []; window.tones = 0;
    Notification = class { static permission = "granted";
        static requestPermission = () => "granted";
        constructor(_, {body}) { notes.push(body); } close() {} };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { tones++; start.call(this, at); };"""
STOPWATCH = """addEventListener("click", () => { window.clickedAt = Date.now(); });
    new MutationObserver(() => {
        if (document.querySelector("#distribution:not([hidden])")) window.shownAt ??= Date.now();
    }).observe(document, {subtree: true, attributes: true})"""


def classmates(context, lecture, count):
    """Each in a context of their own, or they would be one learner's tabs."""
    contexts = [context.browser.new_context() for _ in range(count)]
    for own in contexts:
        own.add_init_script(STOPWATCH)
    return [opened(own, lecture) for own in contexts]


def teaching(context, lecture):
    page = signed_in(context, lecture.instructor)
    page.goto(lecture.instructor.url + lecture.path)
    return page


def floating(page):
    with page.context.expect_page() as window:
        press(page, "Floating window")
    expect(window.value.get_by_role("main")).to_be_visible()
    return window.value


def test_a_lecture_without_cameras_by_keyboard(server, open_browser):
    course, context = server.admin.new_course(), open_browser()
    context.add_init_script(STOPWATCH + ";" + HIDDEN_AND_OVERHEARD)
    course.change(cameras=None)
    lecture = course.start()
    instructor, hidden = teaching(context, lecture), opened(context, lecture)
    learners = [hidden, *classmates(context, lecture, 2)]
    expect(instructor.locator("#coverage")).to_have_text("3 present")
    expect(hidden.get_by_text("This lecture runs without cameras")).to_be_visible()
    expect(hidden.get_by_role("radio")).to_have_count(0)
    assert not camera_is_on(hidden)
    hidden.get_by_label("Show a notification").check()
    instructor.get_by_text("Notifications, sound and keys").click()
    instructor.get_by_label("as browser notifications").check()

    instructor.keyboard.press("c")
    expect(hidden).to_have_title(re.compile("^Check-in"))
    assert hidden.evaluate("[notes, tones]") == [["How closely were you following just now?"], 2]
    assert_usable(hidden)
    press(learners[0], "1 Not at all")
    press(learners[1], "2 Barely")
    expect(instructor.locator("#answers")).to_contain_text("2 of 3 answered; results show from 3")
    press(learners[2], "3 Partly")
    expect(instructor.locator("#score")).to_have_text("2.0")
    assert instructor.evaluate("shownAt") - learners[2].evaluate("clickedAt") < 1000
    expect(hidden.get_by_text("Thank you")).to_be_visible()

    alert = instructor.get_by_role("alert")
    expect(alert).to_contain_text("The class said it was not following: 2.0 of 5")
    for learner in learners[:2]:
        press(learner, "I'm lost")
    expect(alert).to_contain_text("2 of 3 learners said “I'm lost”")
    assert len(instructor.evaluate("notes")) == 2
    assert_usable(instructor)
    press(instructor, "Dismiss")
    instructor.reload()
    hidden.reload()
    expect(alert.locator(".banner")).to_have_count(1)
    expect(button(hidden, "I'm lost")).to_have_attribute("aria-pressed", "true")

    lecture.end()
    expect(instructor.locator("#alerts li")).to_have_count(2)
    expect(instructor.locator("#score")).to_have_text("2.0")
    assert_usable(instructor)


@pytest.mark.parametrize("on_top", [True, False], ids=["picture-in-picture", "pop-up"])
def test_the_floating_windows_run_a_check_in_a_marker_and_a_break(open_browser, lecture, on_top):
    context, frames = open_browser(), []
    context.add_init_script(";" if on_top else "delete window.documentPictureInPicture")
    instructor, learner = teaching(context, lecture), context.new_page()
    learner.on("websocket", lambda socket: socket.on("framesent", lambda data: frames.append(data)))
    learner.goto(lecture.course.link)
    choose(learner, "By name", "Ada Lovelace")
    is_working(learner)
    window = floating(instructor)
    assert instructor.evaluate("Boolean(window.documentPictureInPicture?.window)") == on_top
    expect(window.locator("#score")).to_have_text(re.compile(r"^\d\d$"))
    expect(window.locator("#recent .line")).to_have_attribute("d", re.compile("^M"))

    press(window, "Mark topic")
    expect(window.locator("#done")).to_contain_text("topic")
    press(window, "Break")
    expect(learner.locator("#working")).to_contain_text("No picture is sent during the break")
    expect(instructor.locator("#direction")).to_have_text("On a break")
    frames.clear()
    start = lecture.dashboard().heard_first()["at"]
    lecture.dashboard().until(lambda second: second["at"] > start + 2)
    assert not any(isinstance(frame, bytes) for frame in frames)
    press(window, "End break")
    is_working(learner)

    press(window, "Check in")
    expect(window.locator("#answers")).to_contain_text("0 of 1 answered")
    assert "Ada" not in window.content()
    assert_usable(window)
    own = floating(learner)  # a browser keeps one window on top, so this may close the other
    assert_usable(own)
    press(own, "4 Mostly")
    press(own, "I'm lost")
    expect(instructor.locator("#answers")).to_contain_text("1 of 1 answered")
    expect(instructor.get_by_role("alert")).to_contain_text("1 of 1 learner said")
    press(own, "Pause")
    expect(heading(learner, "Paused")).to_be_visible()
    assert not camera_is_on(learner)


def test_markers_are_set_by_one_key_and_edited_afterwards(open_browser, lecture):
    page = teaching(open_browser(), lecture)
    expect(page.locator("#coverage")).to_contain_text("Nobody has joined")
    page.get_by_label("Name of the next topic").press_sequentially("<b>Bias</b> 4\n")
    expect(page.locator("#done")).to_contain_text("topic")
    heading(page, "Class score").click()
    page.keyboard.press("4")
    expect(button(page, "Exercise")).to_have_attribute("aria-pressed", "true")
    lecture.end()
    page.get_by_role("link", name="Edit markers").and_(page.locator(":not([target])")).click()
    topic, exercise = page.get_by_role("form", name="Marker at").all()
    expect(topic.get_by_label("Topic's name")).to_have_value("<b>Bias</b> 4")
    exercise.get_by_role("button", name="Remove").click()
    topic.get_by_label("Time").fill("soon")
    topic.get_by_label("Topic's name").fill("Sampling")
    topic.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("like 12:40")
    assert_usable(page)
    topic.get_by_label("Time").fill("0:00")
    topic.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert lecture.record()["markers"] == [{"at": 0, "kind": "topic", "label": "Sampling"}]


def test_turning_cameras_off_puts_out_a_learners_light(open_browser, lecture):
    learner = opened(open_browser(), lecture)
    choose(learner, "Class total only")
    is_working(learner)
    lecture.course.change(cameras=None)
    expect(heading(learner, "without a camera")).to_be_visible()
    eventually(lambda: not camera_is_on(learner))
    expect(button(learner, "Change what I share")).to_be_hidden()
