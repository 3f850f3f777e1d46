from pathlib import Path

from playwright.sync_api import expect

from tests.support.waiting import eventually

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def button(page, name):
    return page.get_by_role("button", name=name)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def choose(page, choice, name=None):
    page.get_by_role("radio", name=choice).check()
    if name:
        page.get_by_role("textbox", name="Your name").fill(name)
    button(page, "Continue").click()


def is_working(page):
    expect(page.locator("#working")).to_have_text("✓ Working")


def camera_is_on(page):
    return page.evaluate("Boolean(document.getElementById('preview').srcObject?.active)")


def signed_in(context, person):
    context.add_cookies(
        [{"name": c.name, "value": c.value, "url": person.url} for c in person.http.cookies]
    )
    return context.new_page()


def opened(context, lecture):
    page = context.new_page()
    page.goto(lecture.course.link)
    return page


def press(page, name):
    """By keyboard alone."""
    target = button(page, name).first
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def assert_usable(page):
    """Nothing serious for axe, in light and dark, and no sideways scrolling on a 360 px phone."""
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate(AXE.read_text())
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        violations = page.evaluate("axe.run({preload: false})")["violations"]
        serious = [
            (v["id"], v["nodes"][0]["html"])
            for v in violations
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == [], (page.url, serious)
    # A chart shrinks at the next frame, which in a tab behind others can be a second away.
    eventually(lambda: page.evaluate("document.documentElement.scrollWidth") <= 360)
