import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.service import wait_until


@pytest.fixture
def newsroom(tmp_path):
    """Another origin, serving the test's folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_newsroom_embeds_the_widget_and_reads_the_api(site, town, page, newsroom, tmp_path):
    site.open(town.election, at="14:00", reports=town.reports)
    for path in ("/api", f"/e/{site.slug}/widget", f"/e/{site.slug}/press"):
        page.goto(site.url + path)
        assert_accessible(page)
    (tmp_path / "index.html").write_text(page.inner_text("#embed"))

    page.clock.install()
    page.goto(newsroom)
    widget = page.frame_locator("iframe")
    expect(widget.locator(".state")).to_contain_text("As of 2:00")
    assert page.frames[1].evaluate("document.documentElement.scrollHeight <= innerHeight")

    def says_after_a_poll(words):
        page.clock.fast_forward(5000)
        return words in widget.locator(".state").inner_text()

    site.set_time("15:00")
    site.refit()
    wait_until(lambda: says_after_a_poll("As of 3:00"))

    read = "url => fetch(url, {headers: {'If-None-Match': 'x'}}).then(answer => answer.json())"
    listed = page.evaluate(read, f"{site.url}/api/v1/elections")["elections"]
    assert [one["election"] for one in listed] == [site.slug]

    page.context.set_offline(True)
    wait_until(lambda: says_after_a_poll("Delayed"))
