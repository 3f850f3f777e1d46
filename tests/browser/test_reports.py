"""The pages after class, on the demo's simulated term."""

import json
import re

from playwright.sync_api import expect

from tests.support.pages import assert_usable, button, choose, heading, is_working, opened, press
from tests.support.transcripts import SHAPES
from tests.support.waiting import eventually

JOURNAL = "JSON.parse(Object.entries(localStorage).find(([key]) => key.endsWith('timeline'))[1])"


def test_from_the_term_to_a_moment_its_words_and_an_export(open_browser, demo_url, tmp_path):
    page = open_browser().new_page()

    def term_is_played():
        page.goto(f"{demo_url}/courses/1")
        page.wait_for_timeout(500)
        return page.get_by_text("From 10 lectures").count()

    eventually(term_is_played, 180)
    expect(heading(page, "Try a break at least every")).to_be_visible()
    expect(page.locator(".recommendation").first).to_contain_text(
        re.compile("95% interval.*association", re.S)
    )
    expect(page.locator("#spots")).to_contain_text("Conditional probability")
    expect(page.locator("#agreement")).to_contain_text("Correlation")
    expect(page.locator(".timeline canvas")).to_have_count(2)
    assert_usable(page)

    page.locator("#lectures").get_by_role("link", name="Regression").click()
    expect(page.locator("h1")).to_contain_text("simulated")
    expect(page.locator("#opening")).to_contain_text(
        re.compile(r"^Attention fell from \d+ to \d+ at 3\d:\d\d")
    )
    expect(page.locator("#moments li").first).to_contain_text(re.compile("formula|cross terms"))
    names = page.locator("#named bdi").all_inner_texts()
    assert len(names) > 5
    assert names == sorted(names)
    press(page, "Zoom to")
    expect(page.locator("#zoomed")).to_have_text(re.compile(r"^[23]\d:\d\d to \d\d:\d\d"))
    page.get_by_text("The timeline as a table").click()
    expect(page.locator("#as-table td").first).to_have_text(re.compile(r"^[23]\d:"))
    assert_usable(page)
    button(page, "Show all").click()
    expect(page.locator("#as-table tbody tr")).to_have_count(540)
    page.locator("#timeline .u-over").drag_to(
        page.locator("#timeline .u-over"), source_position={"x": 5, "y": 50}
    )
    expect(page.locator("#zoomed")).to_have_text(re.compile(r" to 2\d:\d\d"))
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf())) <= 5

    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    exported = json.loads(download.value.path().read_text())
    assert exported["lectures"][0]["simulated"]
    button(page, "Show all").click()
    shown = page.locator("#as-table tbody td:nth-child(4)").all_inner_texts()
    assert shown == [
        "–" if r["score"] is None else f"{r['score']:.1f}" for r in exported["timeline"]
    ]

    page.get_by_role("link", name="Read on").first.click()
    expect(page.locator("#here")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("CROSS terms")
    button(page, "Search").click()
    expect(page.locator(".shade-2 mark, .shade-3 mark").first).to_have_text("cross terms")
    assert_usable(page)
    page.get_by_role("link", name="Line it up").click()
    assert_usable(page)
    page.go_back()
    page.get_by_text("Replace or remove it").click()
    (file := tmp_path / "talk.vtt").write_text(SHAPES["teams"], encoding="utf-8")
    page.get_by_label("What was being said?").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("Read 3 lines")

    button(page, "Look as the admin").click()
    expect(page.locator("#use")).to_contain_text("simulated")
    assert_usable(page)
    page.get_by_label("Lecture or course").fill("bayes")
    button(page, "Filter").click()
    page.get_by_role("link", name="Bayes' rule").click()
    expect(page.get_by_text("Only its instructor sees a learner's")).to_be_visible()
    assert_usable(page)


def test_a_learner_sees_their_own_timeline_and_what_to_watch_again(open_browser, lecture):
    context = open_browser()
    page = opened(context, lecture)
    choose(page, "Class total only")
    is_working(page)
    lecture.dashboard().ask("mark", {"kind": "topic", "label": "<i>Bias</i>"})
    expect(page.locator("#score")).not_to_have_text("–")
    eventually(lambda: page.evaluate("JSON.stringify(localStorage).includes('Bias')"))
    lecture.dashboard().ask("mark", {"kind": "exercise"})
    eventually(lambda: page.evaluate(f"{JOURNAL}.excused.length"))
    button(page, "I'm lost").click()
    expect(page.locator("#said")).to_contain_text("Sent")
    lecture.end()
    expect(page.locator("#again-parts")).to_contain_text(
        re.compile("<i>Bias</i>.*you said you were lost")
    )
    expect(page.locator("#own-timeline canvas")).to_be_visible()
    assert_usable(page)

    # As if they had looked away from 10:00 to 11:00, for a moment at 20:00, and in an exercise.
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.endsWith("timeline"));
        const journal = JSON.parse(localStorage[key]);
        for (const step of [60, 61, 62, 63, 64, 65, 120, 150, 151, 152]) journal.scores[step] = 15;
        journal.excused = [150, 151, 152];
        localStorage[key] = JSON.stringify(journal);
    }""")
    page.reload()
    expect(page.locator("#again-parts li")).to_have_text(
        [re.compile("lost"), re.compile("^10:00 to 11:00")]
    )
    button(page, "Remove it from this browser").click()
    page.reload()
    expect(heading(page, "Waiting for")).to_be_visible()
    expect(heading(page, "Your own timeline")).to_be_hidden()
