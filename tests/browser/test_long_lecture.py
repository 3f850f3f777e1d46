"""Three hours of a real room's messages, played into the live page as fast as it takes them."""

import json

from playwright.sync_api import expect

from readroom.lectures.operations import find_lecture
from readroom.live.dashboard import this_second
from readroom.live.room import Room
from readroom.scoring.check_ins import Asked
from readroom.simulate.classmates import SimulatedClass
from tests.support.history import database_of
from tests.support.pages import button, signed_in

HOUR_S = 3600
# Keeps hold of the page's socket, so that the test can speak in place of the server.
TAP = """WebSocket = class extends WebSocket {
    set onmessage(hear) {
        window.hear = hear;
        super.onmessage = (event) => (window.isFed && event.data.startsWith("42")) || hear(event);
    }
}"""
FEED = """async (messages) => {
    window.isFed = true;
    for (const [second, message] of messages.split("\\n").entries()) {
        hear({data: `42/instructor,["second",${message}]`});
        await (second % 120 || new Promise(requestAnimationFrame));
    }
}"""


def hours_of_messages(server, lecture):
    with database_of(server) as db:
        room, classmates = Room(db, db.read(find_lecture, lecture.id)), SimulatedClass(24)
    for hour in range(3):
        messages = []
        for at in range(hour * HOUR_S, (hour + 1) * HOUR_S):
            for entry in classmates.second(at, room.prompt().check_in):
                room.log.append(entry)
            if at % 600 == 300:
                room.log.append(Asked(at))
            messages.append(json.dumps(room.tick(at) | this_second(room) | {"interval": 1}))
        yield "\n".join(messages)


def test_three_hours_leave_the_live_page_its_size_and_working(server, open_browser, lecture):
    context = open_browser()
    context.add_init_script(TAP)
    page = signed_in(context, server.admin)
    page.goto(server.url + lecture.path)
    expect(page.locator("#coverage")).to_contain_text("Nobody has joined")
    tools, sizes = context.new_cdp_session(page), []
    for messages in hours_of_messages(server, lecture):
        page.evaluate(FEED, messages)
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")["usedSize"]
        sizes.append((heap, tools.send("Memory.getDOMCounters")["nodes"]))
    (first_heap, first_nodes), _, (last_heap, last_nodes) = sizes
    assert last_heap - first_heap < 1_000_000  # the timeline's own 1,440 more points, and no more
    assert last_nodes - first_nodes < 50
    expect(page.locator("#clock")).to_have_text("2:59:59")
    button(page, "Mark topic").click()
    expect(page.locator("#done")).to_contain_text("topic")
