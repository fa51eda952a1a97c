import re

import pytest
from playwright.sync_api import expect

from app.reports.controls import post_notice
from app.reports.moderation import Actor
from tests.accessibility import assert_accessible


@pytest.fixture
def live(site, town):
    """Mid-afternoon, with two forecasts published and no report from ward 8."""
    reports = [one for one in town.reports if not one.precinct.startswith("08")]
    site.open(town.election, at="14:00", reports=reports)
    move_on(site, "14:30")
    return site


def move_on(site, time):
    site.set_time(time)
    site.refit()


def visit(page, site, path=""):
    """Gives the list of all that goes wrong: errors, refusals by the CSP, other origins."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(site.url) or faults.append(sent.url))
    page.goto(f"{site.url}/e/{site.slug}{path}")
    return faults


def column(page, heading):
    position = page.locator(heading).evaluate("cell => cell.cellIndex + 1")
    cells = page.locator(f"#areas tbody td:nth-child({position})").all_inner_texts()
    return [int(re.search(r"[\d,]+", text)[0].replace(",", "")) for text in cells]


def press_on_map(page, label):
    text = page.locator("#canvas text").get_by_text(label, exact=True)
    text.scroll_into_view_if_needed()
    box = text.bounding_box()
    press = page.touchscreen.tap if page.viewport_size["width"] < 600 else page.mouse.click
    press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_an_update_comes_within_ten_seconds_and_keeps_the_readers_place(live, page):
    faults = visit(page, live)
    page.locator("#curve-table summary").click()
    page.get_by_label("Mail ballots").check()
    page.get_by_label("Divisions", exact=True).check()
    expect(page.locator("#finer-layer .shapes")).to_be_visible()
    page.locator("#canvas").press("ArrowUp")
    chosen = page.inner_text("#chosen-name")
    page.locator("#by-so_far button").click()
    link = page.locator("#areas").get_by_role("link", name="Ward 3")
    link.focus()
    page.locator("#table-frame").evaluate("frame => frame.scrollLeft = 40")
    sideways = page.locator("#table-frame").evaluate("frame => frame.scrollLeft")
    top, before = page.locator("#areas").bounding_box()["y"], column(page, "#by-so_far")

    with live.database.write() as connection:
        post_notice(connection, live.listing, "Queues are long.", Actor("Organizer", "", live.now))
    move_on(live, "17:00")
    expect(page.locator("#dateline")).to_contain_text("as of 5:00", timeout=10_000)

    expect(page.locator("#labels")).to_contain_text("Queues are long.")
    assert page.locator("#areas").bounding_box()["y"] == pytest.approx(top, abs=1.5)
    assert page.locator("#table-frame").evaluate("frame => frame.scrollLeft") == sideways
    expect(link).to_be_focused()
    after = column(page, "#by-so_far")
    assert after != before
    assert after == sorted(after, reverse=True)
    expect(page.locator("#curve-table table")).to_be_visible()
    expect(page.get_by_label("Mail ballots")).to_be_checked()
    expect(page.locator("#finer-layer [data-measure=mail]")).to_be_visible()
    expect(page.locator("#chosen-name")).to_have_text(chosen)
    assert not faults


def test_the_map_works_by_touch_or_mouse_and_leads_to_a_ward(live, page):
    faults = visit(page, live)
    expect(page.get_by_text("No reports: turnout is inferred")).to_be_visible()
    shades = "areas => areas.map(area => getComputedStyle(area).fill)"
    turnout = page.locator("#main-layer [data-id]").evaluate_all(shades)
    page.get_by_label("Reports", exact=True).check()
    assert page.locator("#main-layer [data-id]").evaluate_all(shades) != turnout
    expect(page.locator(".legend:visible strong")).to_have_text("Reports")
    expect(page.get_by_label("Divisions", exact=True)).to_be_disabled()

    press_on_map(page, "3")
    expect(page.locator("#chosen-name")).to_have_text("Ward 3")
    so_far = page.inner_text("#row-2 td span")
    expect(page.locator(".readout:visible dd").first).to_contain_text(so_far)
    expect(page.locator(".readout:visible")).to_be_in_viewport()

    page.get_by_role("link", name="More on Ward 3").click()
    expect(page.locator("h1")).to_have_text("Ward 3")
    expect(page.locator("#figures dd").first).to_have_text(so_far)
    press_on_map(page, "2")
    expect(page.locator("#chosen-name")).to_have_text("Division 2")
    page.get_by_role("link", name="Ward 4 →").click()
    page.get_by_role("link", name="Report your voter number").click()
    expect(page).to_have_url(f"{live.url}/e/{live.slug}/report?ward=4")
    assert not faults


def test_the_map_and_the_table_work_by_keyboard(live, new_page):
    page = new_page()
    visit(page, live)
    page.locator("#by-reports button").press("Enter")
    assert column(page, "#by-reports") == sorted(column(page, "#by-reports"), reverse=True)
    page.keyboard.press("Enter")
    expect(page.locator("#by-reports")).to_have_attribute("aria-sort", "ascending")
    expect(page.locator("#areas tbody th").first).to_have_text("Ward 8 inferred")

    page.get_by_label("Turnout", exact=True).press("ArrowRight")
    expect(page.locator(".legend:visible strong")).to_contain_text("Change from")
    for key in ("Tab", "Tab", "ArrowUp"):
        page.keyboard.press(key)
    first = page.inner_text("#chosen-name")
    page.keyboard.press("ArrowLeft")
    second = page.inner_text("#chosen-name")
    assert second != first
    expect(page.locator("#map-speech")).to_contain_text(f"{second}. In person so far")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(second)


def test_a_page_left_open_follows_the_whole_day(site, town, page):
    site.open(town.election, at="06:00")
    page.clock.install()
    faults = visit(page, site)
    assert_accessible(page)

    def reach(time, headline):
        move_on(site, time)
        page.clock.run_for(3000)
        expect(page.locator("h1")).to_contain_text(headline, timeout=10_000)

    reach("07:05", "too early")
    site.set_time("12:00")
    for report in town.reports[:25]:
        site.send(report)
    reach("12:00", "so far")
    page.get_by_label("Reports", exact=True).check()
    expect(page.locator(".legend:visible strong")).to_have_text("Reports")
    reach("20:05", "people voted in person")
    assert_accessible(page)
    assert not faults


def test_a_reader_is_told_of_a_lost_connection_and_can_stop_updates(live, page):
    page.clock.install()
    visit(page, live)
    page.context.set_offline(True)
    page.clock.fast_forward("02:05")
    expect(page.locator("#offline")).to_contain_text("last up to date 2 minutes ago")
    expect(page.locator(".tag.live")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_empty()

    page.get_by_label("Update automatically").uncheck()
    move_on(live, "15:00")
    page.evaluate("window.polls = 0; const ask = fetch; fetch = (...a) => (polls++, ask(...a)); 0")
    page.clock.run_for(10_000)
    expect(page.locator("#dateline")).to_contain_text("as of 2:30")
    assert page.evaluate("polls") == 0
    page.get_by_label("Update automatically").check()
    expect(page.locator("#dateline")).to_contain_text("as of 3:00")


def test_without_javascript_each_chart_has_its_table_and_the_map_its_legend(live, new_page):
    page = new_page("phone", java_script_enabled=False)
    visit(page, live)
    charts = page.locator("section:has(> .chart)").all()
    assert len(charts) == 3
    for chart in charts:
        chart.get_by_text("Show as a table").click()
        expect(chart.locator("tbody tr").nth(1)).to_be_visible()
    expect(page.locator(".legend:visible")).to_have_count(1)
    expect(page.locator("#areas tbody tr")).to_have_count(8)
    expect(page.locator(".controls")).to_be_hidden()


@pytest.mark.parametrize(
    ("screen", "scheme", "language"), [("desktop", "light", "en"), ("phone", "dark", "es")]
)
def test_every_page_is_accessible(live, new_page, screen, scheme, language):
    page = new_page(screen, color_scheme=scheme, locale=language)
    if screen == "phone":
        page.set_viewport_size({"width": 320, "height": 640})
    live.set_time("14:45")  # so that the warning about a stale estimate is checked too
    visit(page, live)
    page.locator("#curve-table summary").click()
    page.locator("#canvas").press("ArrowUp")
    assert_accessible(page)
    for path in (f"/e/{live.slug}/wards/08", "/about", "/elections", "/nowhere"):
        page.goto(live.url + path)
        assert_accessible(page)
