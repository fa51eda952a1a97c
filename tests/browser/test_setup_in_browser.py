import datetime as dt
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from app.accounts.first_run import first_organizer_path
from app.web.precision import shown
from tests.accessibility import assert_accessible
from tests.organizer import NAME, PASSWORD


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def preview(page, step, file, boundaries=None):
    page.get_by_label("Set-up steps").get_by_role("link", name=step).click()
    page.get_by_label("File", exact=True).set_input_files(file)
    if boundaries:
        page.get_by_label("Boundaries of that time").set_input_files(boundaries)
    press(page, "Preview")


def save(page, button, *figures):
    for figure in figures:
        expect(page.locator(".figures")).to_contain_text(figure)
    press(page, button)
    expect(page.get_by_role("status")).to_contain_text("Saved")


def test_an_empty_database_reaches_a_published_estimate_by_browser_alone(site, new_page, shared):
    official, page = shared / "official", new_page("desktop")
    page.set_default_timeout(60_000)
    site.now = dt.datetime(2027, 5, 18, 6, tzinfo=ZoneInfo("America/New_York"))
    with site.database.write() as connection:  # the link that `turnout serve` prints
        welcome = first_organizer_path(connection, site.now)
    page.goto(site.url + welcome)
    page.get_by_label("Name").fill(NAME)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create account")

    page.locator("a[href='/console/new']").first.click()
    page.get_by_label("Name").fill("Philadelphia 2027 primary")
    page.get_by_label("Date").fill("2027-05-18")
    page.get_by_label("Kind").fill("primary")
    page.get_by_label("Time zone").select_option("America/New_York")
    page.get_by_label("Word for a precinct").fill("division")
    assert_accessible(page)
    press(page, "Create draft")

    preview(page, "Precincts", official / "Political_Divisions.geojson")
    save(page, "Save precincts", "1,703", "66")
    preview(page, "Past results", official / "philadelphia-2024-general.csv")
    expect(page.get_by_text("2nd Congressional")).to_be_visible()
    assert_accessible(page)
    save(page, "Save these counts", "516,798", "195,907", "12,407")
    preview(page, "Past results", official / "philadelphia-2020-general.xlsx")
    save(page, "Save these counts", "357,668", "369,689", "14,429")
    old_lines = official / "2016_Ward_Divisions.zip"
    preview(page, "Past results", official / "philadelphia-2015-primary-turnout.csv", old_lines)
    expect(page.get_by_text("1,703 of 1,703 divisions, carried by area")).to_be_visible()
    save(page, "Save these counts", "269,369")
    preview(page, "Registration and mail", official / "philadelphia-2024-general.csv")
    save(page, "Save these counts", "1,117,680")

    dashboard = "/e/philadelphia-2027-primary"
    assert site.client.get(dashboard).status_code == 404
    page.get_by_role("link", name="Check readiness").click()
    expect(page.get_by_text("this election has no mail counts")).to_be_visible()
    assert_accessible(page)
    press(page, "Publish")
    expect(page.get_by_role("heading", name="Published")).to_be_visible()

    site.now += dt.timedelta(hours=6)
    site.refit()
    voter = new_page("phone", java_script_enabled=False)
    for ward in range(1, 11):
        voter.goto(f"{site.url}{dashboard}/report?ward={ward}&precinct=3")
        voter.get_by_label("Yes, at my polling place").check()
        voter.get_by_label("Voter number").fill(str(55 + ward))
        voter.get_by_label("Time you voted").fill("11:45")
        press(voter, "Send my report")
    site.refit()

    site.slug = "philadelphia-2027-primary"
    estimate = site.estimate()
    assert estimate["reports"]["counted"] == 10
    assert 50_000 < estimate["total"]["so_far"]["estimate"] < 200_000
    page.goto(site.url + dashboard)
    headline = f"{shown(estimate['total']['so_far'])['estimate']:,}"
    expect(page.get_by_role("main")).to_contain_text(headline)
