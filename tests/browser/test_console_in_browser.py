import re

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.floods import fakes
from tests.organizer import NAME, PASSWORD, Console
from tests.places import small_election
from tests.voter import named_election, sent


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def test_a_report_changes_the_dashboard_and_excluding_it_changes_it_back(site, town, new_page):
    site.open(town.election, "15:00", town.reports[:15])
    Console(site)  # makes the account
    reader, voter, organizer = new_page("desktop"), new_page("phone"), new_page("phone")
    reader.clock.install()
    reader.goto(f"{site.url}/e/{site.slug}")
    count = reader.locator("#figures > div").first  # voters so far, and their interval
    before = count.text_content()

    def refresh():
        site.refit()
        reader.clock.run_for(5_000)  # the page is never reloaded: it polls

    usual = site.estimate()["precincts"][town.election.precinct_index["0203"]]["so_far"]["estimate"]
    voter.goto(f"{site.url}/e/{site.slug}/report?ward=2&precinct=3")
    voter.get_by_label("Yes, at my polling place").check()
    voter.get_by_label("Voter number").fill(str(round(1.25 * usual)))
    voter.get_by_label("Time you voted").fill("14:55")
    voter.click("#send")
    expect(voter.locator("#private-link")).to_be_visible()
    refresh()
    expect(count).not_to_have_text(before, timeout=20_000)

    organizer.goto(f"{site.url}/console/e/{site.slug}/reports?order=latest")
    organizer.get_by_label("Name").fill(NAME)
    organizer.get_by_label("Password").fill(PASSWORD)
    press(organizer, "Sign in")
    organizer.get_by_role("link", name="Ward 2, division 3").first.click()
    press(organizer, "Exclude")
    expect(organizer.get_by_role("status")).to_contain_text("Excluded report 16")
    refresh()
    expect(count).to_have_text(before, timeout=20_000)
    expect(reader.locator("#excluded")).to_have_text("1")

    press(organizer, "Sign out")
    organizer.goto(f"{site.url}/console/")
    expect(organizer.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_click_on_the_plot_selects_a_report_to_act_on(site, town, page):
    site.open(town.election, "15:00", town.reports)
    site.post(ward=2, precinct=3, time="8:00", number=900)
    site.refit()
    typo = site.stored()[-1].id
    Console(site, page)
    page.goto(f"{site.url}/console/e/{site.slug}/plot")
    dot = page.locator(f"[data-report='{typo}']")
    dot.click()
    expect(page.locator("#selected")).to_contain_text("Voter 900 at 8:00")
    press(page, "Exclude")
    expect(dot).to_have_class("dot uncounted")


def test_the_queue_offers_new_cases_without_moving_those_shown(site, new_page):
    site.open(small_election())
    page = new_page("phone")
    Console(site, page)
    page.clock.install()
    page.goto(f"{site.url}/console/e/test")
    site.post(ward=5, precinct=3, number=9000)
    page.clock.run_for(6_000)
    expect(page).to_have_title(re.compile(r"^\(1\) Queue"), timeout=20_000)
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing needs you")
    page.get_by_role("link", name="Show", exact=True).click()
    expect(page.locator(".case")).to_contain_text("over four times what was expected")


def test_a_volunteer_enters_a_ward_from_the_keyboard(site, new_page):
    site.open(small_election())
    page = new_page("phone")
    Console(site, page)
    page.goto(f"{site.url}/console/e/test/volunteers")
    page.get_by_label("Who is it for?").fill("Library")
    press(page, "Make link")
    page.goto(page.inner_text("#secret"))
    page.get_by_label("Ward, row 1", exact=True).focus()
    page.keyboard.type("5\n1\n150\n2\n160\n99\n170")
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("1 row is not saved")
    assert sent(site) == [("0501", 720, 150), ("0502", 720, 160)]
    assert_accessible(page)


def test_each_flyer_names_its_place_and_prints_on_one_sheet(site, new_page):
    site.open(named_election())
    page = new_page()
    Console(site, page)
    page.goto(f"{site.url}/console/e/test/ask/flyers?ward=AB")
    expect(page.locator(".flyer").last).to_contain_text("County AB, commune 3 (Întregalde)")
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3


@pytest.mark.parametrize(("screen", "scheme"), [("phone", "light"), ("desktop", "dark")])
def test_every_page_is_accessible(site, town, new_page, screen, scheme):
    site.open(town.election, "20:00", town.reports[::8])
    for fake in fakes(town.election, town.reports, site.estimate(), 6, factor=1.7):
        site.send(fake, address="192.0.2.1")
    site.refit()
    page, home = new_page(screen, color_scheme=scheme), f"/console/e/{site.slug}"
    console = Console(site, page)
    console.post(f"{home}/reports/1/decision", decision="excluded", reason="A test")
    console.post(f"{home}/volunteers", name="Library")
    parts = ("?done=1", "/reports", "/reports/1", "/plot", "/ask", "/ask/flyers", "/volunteers")
    for path in (
        *("/sign-in", "/console/", "/console/organizers"),
        *(home + part for part in (*parts, "/upload", "/controls", "/log")),
    ):
        assert page.goto(site.url + path).ok
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert_accessible(page)
