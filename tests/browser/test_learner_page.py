import re

import pytest
from playwright.sync_api import expect

from readroom.simulate import camera
from tests.support.pages import (
    assert_usable,
    button,
    camera_is_on,
    choose,
    heading,
    is_working,
    opened,
)
from tests.support.waiting import eventually


def test_a_learner_is_asked_pauses_reloads_leaves_and_comes_back_next_week(open_browser, lecture):
    context, dashboard = (
        open_browser(camera.record(None, 6, 0, size=(240, 320))),
        lecture.dashboard(),
    )
    page = opened(context, lecture)
    expect(heading(page, "What would you like to share")).to_be_visible()
    assert page.locator("[type=radio]:checked").count() == 0
    assert not camera_is_on(page)
    assert_usable(page)

    choose(page, "By name", "Ada")
    expect(heading(page, "Look at where you will watch the class")).to_be_visible()
    is_working(page)
    expect(page.locator("#score")).to_be_hidden()
    page.get_by_text("Show my own reading").click()
    expect(page.locator("#score")).not_to_have_text("–")
    assert_usable(page)

    button(page, "Pause").click()
    page.reload()
    expect(heading(page, "Paused")).to_be_visible()
    assert not camera_is_on(page)
    button(page, "Resume").click()
    is_working(page)

    other_tab = opened(context, lecture)
    is_working(other_tab)
    expect(heading(page, "somewhere else")).to_be_visible()
    assert not camera_is_on(page)
    assert max(second["present"] for _, second in dashboard.heard) == 1

    button(other_tab, "Leave").click()
    dashboard.until(lambda second: second["present"] == 0)
    other_tab.reload()
    expect(heading(other_tab, "What would you like to share")).to_be_visible()

    lecture.end()
    next_week = lecture.course.start()
    button(other_tab, "Same as last time: by name, as Ada").click()
    is_working(other_tab)
    next_week.end()
    expect(heading(other_tab, "has ended")).to_be_visible()
    assert not camera_is_on(other_tab)


def test_a_class_total_learner_sends_nothing_that_names_them(open_browser, lecture):
    page, sent = open_browser().new_page(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    page.goto(lecture.course.link)
    choose(page, "By name", "Ada")
    button(page, "Change what I share").click()
    sent.clear()
    choose(page, "Class total only")
    expect(page.locator("#aside")).to_contain_text("once 2 more")
    page.reload()
    is_working(page)
    joins = [message for message in sent if isinstance(message, str) and "join" in message]
    assert len(joins) == 2
    assert not any("Ada" in join or "identity" in join for join in joins)


def test_frames_keep_coming_when_the_pages_own_timers_stop(open_browser, lecture):
    """As in a hidden tab, which automation cannot make."""
    page = opened(open_browser(), lecture)
    choose(page, "By name", "Ada")
    is_working(page)
    page.evaluate("() => { setTimeout = setInterval = requestAnimationFrame = () => 0; }")
    dashboard = lecture.dashboard()
    start = dashboard.until(lambda second: second["read"])["at"]
    assert dashboard.until(lambda second: second["at"] > start + 5)["read"] == 1


def failing_with(name):
    error = f"new DOMException('', '{name}')"
    return (
        f"if (isSecureContext) MediaDevices.prototype.getUserMedia = () => Promise.reject({error})"
    )


@pytest.mark.parametrize(
    ("script", "title"),
    [
        (None, "The camera is blocked"),
        (failing_with("NotFoundError"), "No camera was found"),
        (failing_with("NotReadableError"), "Another app is using the camera"),
        ("delete Navigator.prototype.mediaDevices", "This address cannot use a camera"),
    ],
    ids=["denied", "missing", "busy", "insecure"],
)
def test_each_camera_failure_has_its_words_and_a_way_on(open_browser, lecture, script, title):
    context = open_browser(allow_camera=False)
    context.add_init_script(script or ";")
    page = opened(context, lecture)
    choose(page, "Class total only")
    expect(heading(page, title)).to_be_visible()
    button(page, "Carry on without a camera").click()
    expect(heading(page, "without a camera")).to_be_visible()
    assert lecture.dashboard().until(lambda second: not second["more_needed"])["present"] == 1


def test_a_muted_camera_is_unknown_and_an_unplugged_one_can_be_tried_again(open_browser, lecture):
    page = opened(open_browser(), lecture)
    choose(page, "By name", "Ada")
    is_working(page)
    track = "document.getElementById('preview').srcObject.getTracks()[0]"
    page.evaluate(f"void Object.defineProperty({track}, 'muted', {{value: true}})")
    expect(page.locator("#working")).to_contain_text("Waiting for a picture")
    assert lecture.dashboard().until(lambda second: not second["read"])["present"] == 1
    page.evaluate(f"{track}.dispatchEvent(new Event('ended'))")
    expect(heading(page, "disconnected")).to_be_visible()
    button(page, "Try again").click()
    is_working(page)


def test_blocked_websockets_are_explained(open_browser, lecture):
    context = open_browser()
    context.add_init_script(
        """WebSocket = class {
            constructor() { setTimeout(() => this.onerror(new Event("error"))); }
            close() {}
        }"""
    )
    expect(opened(context, lecture).locator("#connection")).to_contain_text("blocking WebSockets")


def test_the_picked_camera_is_the_one_that_opens_again(open_browser, lecture):
    page = opened(open_browser(cameras=3, permissions=["camera"]), lecture)
    choose(page, "Class total only")
    picker = page.get_by_role("combobox")
    picker.select_option(label="fake_device_2")
    is_picked = "document.getElementById('preview').srcObject?.getTracks()[0].label.endsWith('2')"
    eventually(lambda: page.evaluate(is_picked))
    page.reload()
    eventually(lambda: page.evaluate(is_picked))


def test_a_phone_takes_over_from_a_busy_camera_as_the_same_learner(open_browser, lecture):
    context = open_browser()
    context.add_init_script(failing_with("NotReadableError"))
    laptop, sent = context.new_page(), []
    laptop.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    laptop.goto(lecture.course.link)
    choose(laptop, "By name", "Zoë")
    laptop.locator("#phone summary").click()
    expect(laptop.locator("#phone img")).to_have_attribute("src", re.compile("^data:image"))

    phone = open_browser().new_page()
    phone.goto(re.search(r'"qr_code","(.*?)"', "".join(sent))[1])
    expect(button(phone, "Same as last time: by name, as Zoë")).to_be_visible()
    assert not camera_is_on(phone)
    button(phone, "Same as last time").click()
    is_working(phone)
    expect(heading(laptop, "somewhere else")).to_be_visible()
    assert lecture.dashboard().until(lambda second: second["read"])["present"] == 1


def test_a_link_opened_long_after_sharing_asks_before_filming(open_browser, lecture):
    context = open_browser()
    page = opened(context, lecture)
    choose(page, "Class total only")
    is_working(page)
    page.close()
    context.add_init_script("{ const real = Date.now; Date.now = () => real() + 3600e3; }")
    page = opened(context, lecture)
    expect(button(page, "Same as last time")).to_be_visible()
    assert not camera_is_on(page)
