from playwright.sync_api import expect

from tests.support.pages import signed_in

# Lets the test cut the page's socket, as a change of network does.
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.lastSocket = this; }
}"""


def test_a_live_page_that_drops_while_the_database_is_away_comes_back_by_itself(
    new_server, postgres, open_browser
):
    server = new_server(READROOM_DATABASE_URL=postgres())
    lecture = server.set_up_admin().new_course().start()
    page, _ = signed_in(open_browser(), server.admin), lecture.learner("none")
    page.add_init_script(KEEP_SOCKET)
    page.goto(server.url + lecture.path)
    expect(page.locator("#coverage")).to_contain_text("1 learner")
    postgres.stop()
    try:
        page.evaluate("lastSocket.close()")
        expect(page.locator("#notices")).to_contain_text("database is away")
    finally:
        postgres.start()
    expect(page.locator("#coverage")).to_contain_text("1 learner")
