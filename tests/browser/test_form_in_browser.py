import pytest
from playwright.sync_api import expect

from app.reports.report import Standing
from tests.accessibility import assert_accessible
from tests.places import small_election
from tests.service import wait_until
from tests.voter import named_election, sent


def fill_in(page, site, ward="5", precinct="7", number="157"):
    page.goto(f"{site.url}/e/{site.slug}/report")
    page.get_by_label("Yes, at my polling place").check()
    page.get_by_label("Ward", exact=True).fill(ward)
    page.get_by_label("Division", exact=True).fill(precinct)
    page.get_by_label("Voter number").fill(number)


def test_a_voter_errs_is_asked_sends_corrects_and_withdraws(site, town, page):
    site.open(town.election, at="14:00", reports=town.reports)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    fill_in(page, site, "2", "99", "9000")
    assert_accessible(page)
    page.click("#send")
    expect(page.locator("#precinct")).to_be_focused()
    expect(page.locator("#precinct")).to_have_accessible_description(
        page.inner_text("#precinct-problem")
    )
    assert_accessible(page)

    page.fill("#precinct", "3")
    page.click("#send")
    expect(page.locator("#question")).to_contain_text("unusually high")
    assert_accessible(page)
    page.click("#insist")
    expect(page.get_by_role("heading", name="Ward 2")).to_be_visible()
    expect(page.get_by_text("people have voted in person so far")).to_be_visible()
    assert sent(site)[-1] == ("0203", 14 * 60, 9000)
    assert_accessible(page)

    page.reload()
    page.get_by_role("link", name="Correct or withdraw it").click()
    page.fill("#number", "190")
    assert_accessible(page)
    page.click("#send")
    page.click("#private-link")
    assert sent(site)[-1] == ("0203", 14 * 60, 190)
    page.click(".withdraw summary")
    page.click("#withdraw")
    expect(page.locator("#withdrawn")).to_be_visible()
    assert_accessible(page)
    assert site.stored()[-1].report.standing is Standing.WITHDRAWN
    assert all(url.startswith(site.url) and "finder" not in url for url in requested)


def test_one_tap_and_the_keypad_send_a_report(site, new_page):
    site.open(small_election())
    page = new_page("phone", locale="es", color_scheme="dark")
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"{site.url}/e/test/report")
    page.get_by_text("Sí, en mi centro de votación").tap()
    assert_accessible(page)
    page.keyboard.type("5\n7\n157\n")
    expect(page.locator("#thanks")).to_have_text("Gracias por su reporte")
    assert sent(site) == [("0507", 720, 157)]
    assert_accessible(page)


def test_a_mail_voter_is_never_asked_for_a_number(site, page):
    site.open(small_election())
    page.goto(f"{site.url}/e/test/report")
    expect(page.locator("#number")).to_be_hidden()
    page.get_by_label("No, by mail or early").check()
    expect(page.get_by_text("Thank you for voting")).to_be_visible()
    expect(page.locator("#number")).to_be_hidden()
    assert_accessible(page)
    for at, days_later in (("06:00", 0), ("12:00", 2)):
        site.set_time(at, days_later)
        page.reload()
        assert_accessible(page)


def test_the_form_is_complete_without_javascript(site, new_page):
    site.open(named_election())
    page = new_page("phone", java_script_enabled=False)
    page.goto(f"{site.url}/e/test/report")
    expect(page.locator("#number")).to_be_hidden()
    page.check("#in-person")
    page.get_by_label("County").select_option("AB")
    page.get_by_role("button", name="Choose from a list").click()
    page.get_by_label("Commune").select_option(label="Abrud (2)")
    page.fill("#number", "5000")
    page.click("#send")
    page.click("#insist")
    expect(page.locator("#thanks")).to_be_visible()
    page.reload()
    assert sent(site) == [("AB02", 720, 5000)]


def test_the_list_follows_the_ward(site, page):
    site.open(named_election())
    page.goto(f"{site.url}/e/test/report?ward=ab&precinct=2&lang=en")
    page.check("#in-person")
    expect(page.locator("#precinct")).to_have_value("AB02")
    page.select_option("#ward", "CJ")
    page.select_option("#precinct", label="Apahida (2)")
    page.fill("#number", "157")
    assert_accessible(page)
    page.click("#send")
    expect(page.locator(".summary")).to_contain_text("Apahida")


def test_the_time_keeps_up_in_the_elections_zone_until_it_is_touched(site, new_page):
    site.open(small_election(), at="11:58")
    page = new_page("phone", timezone_id="Asia/Tokyo")
    page.clock.install()
    fill_in(page, site)
    page.clock.fast_forward("05:00")
    expect(page.locator("#time")).to_have_value("12:03 PM")
    page.fill("#time", "905")
    page.clock.fast_forward("05:00")
    expect(page.locator("#time")).to_have_value("905")


def test_a_double_tap_makes_one_report(site, page):
    site.open(small_election())
    fill_in(page, site)
    page.dblclick("#send")
    expect(page.locator("#thanks")).to_be_visible()
    assert len(sent(site)) == 1


def test_offline_it_is_kept_and_sent_with_the_time_meant(site, page):
    site.open(small_election())
    fill_in(page, site)
    page.context.set_offline(True)
    page.click("#send")
    expect(page.locator("#waiting")).to_be_visible()
    assert_accessible(page)
    site.set_time("15:00")
    page.context.set_offline(False)
    expect(page.locator("#thanks")).to_be_visible()
    assert sent(site) == [("0507", 720, 157)]


@pytest.mark.parametrize("arrived", [False, True], ids=["request lost", "answer lost"])
def test_a_kept_report_survives_a_reload_and_counts_once(site, new_page, arrived):
    def lose(route):
        if arrived:
            # From another address, as when a phone leaves Wi-Fi.
            route.fetch(headers=route.request.headers | {"x-forwarded-for": "192.0.2.9"})
        route.abort()

    site.open(small_election())
    page = new_page("phone")
    fill_in(page, site)
    page.route("**/report", lose)
    page.click("#send")
    expect(page.locator("#waiting")).to_be_visible()
    assert len(sent(site)) == arrived
    site.set_time("15:00")
    page.unroute("**/report")
    page.reload()
    expect(page.locator("#thanks")).to_be_visible()
    page.reload()
    expect(page.locator("#earlier")).to_be_visible()
    assert sent(site) == [("0507", 720, 157)]


def open_map(page, site, town):
    site.open(town.election.with_setup(lookup_url="https://example.org/where"))
    page.goto(f"{site.url}/e/{site.slug}/report")
    page.check("#in-person")
    page.get_by_text("Find my division").click()
    expect(page.locator(".view svg")).to_be_visible()


def test_tapping_the_map_answers_in_the_browser(site, town, page):
    open_map(page, site, town)
    expect(page.get_by_role("link", name="official site")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_label("Zoom in").click()
    label = page.locator(".names span", has_text="-")
    box, view = label.nth(label.count() // 2).bounding_box(), page.locator(".view").bounding_box()
    ward, precinct = label.nth(label.count() // 2).inner_text().split("-")
    at = {"x": box["x"] + box["width"] / 2 - view["x"], "y": box["y"] + 9 - view["y"]}
    page.click(".view", position=at)
    expect(page.locator(".picked")).to_have_text(f"Ward {ward} · Division {precinct}")
    assert_accessible(page)
    page.get_by_role("button", name="Use this").click()
    expect(page.locator("#number")).to_be_focused()
    assert (page.input_value("#ward"), page.input_value("#precinct")) == (ward, precinct)


def test_the_map_can_be_pinched_dragged_and_used_by_keyboard(site, town, new_page):
    page = new_page("phone")
    open_map(page, site, town)
    touch, box = page.context.new_cdp_session(page), page.locator(".view").bounding_box()

    def view():
        return [float(part) for part in page.get_attribute(".view svg", "viewBox").split()]

    def gesture(*positions):
        for kind, fingers in zip(("Start", "Move", "End"), (*positions, ()), strict=True):
            points = [{"x": box["x"] + x, "y": box["y"] + 150} for x in fingers]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    whole = view()
    gesture((140, 200), (80, 260))
    wait_until(lambda: view()[2] < whole[2] / 2)
    zoomed = view()
    gesture((200,), (140,))
    wait_until(lambda: view()[0] > zoomed[0])
    assert page.input_value("#precinct") == ""
    for key in ("ArrowLeft", "+", "Enter"):
        page.press(".view", key)
    expect(page.locator("#precinct")).not_to_have_value("")
