import datetime as dt
import html
import re
from html.parser import HTMLParser

import pytest

from app.elections.store import Visibility
from app.files import limits
from app.files.stored import load
from app.reports.store import count_reports
from tests.files.samples import ELECTION, FOLDER, geojson, strip, xlsx, zipped
from tests.organizer import Console
from tests.service import wait_until

SETUP = "/console/e/test/setup"
SETTINGS = {
    "name": "<b>Town</b> 2028",
    "date": "2028-11-07",
    "timezone": "America/New_York",
    "polls_open": "07:00",
    "polls_close": "20:00",
}


class Form(HTMLParser):
    """What a browser would send from a page, left as it is."""

    def __init__(self, response):
        super().__init__()
        self.fields = {}
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "select":
            self.select = has["name"]
        elif tag == "option" and "selected" in has:
            self.fields[self.select] = has["value"]
        elif tag == "input" and (has.get("type") != "checkbox" or "checked" in has):
            self.fields[has["name"]] = has["value"]


@pytest.fixture
def console(site):
    return Console(site.open(ELECTION, visibility=Visibility.DRAFT))


def upload(console, step, data, name="2024-general.csv"):
    return console.post(f"{SETUP}/{step}", files={"file": (name, data)})


def send(console, step, page, **changes):
    return console.post(f"{SETUP}/{step}", **Form(page).fields | changes)


def consent(page):
    return re.search(r'name="accept_loss" value="(\w+)"', page.text)[1]


def says(response, text, status=200):
    assert text in html.unescape(response.text)
    assert response.status_code == status


def test_a_blank_draft_shows_every_step_and_cannot_be_published(service):
    console = Console(service)
    refused = console.post("/console/new", **SETTINGS | {"timezone": "Mars"})
    says(refused, "timezone: 'Mars' is not", 422)
    assert Form(refused).fields["name"] == SETTINGS["name"]
    says(console.post("/console/new", **SETTINGS, slug="test"), "Upload the boundaries")
    for step in ("", "/settings", "/precincts", "/history", "/mail", "/days", "/results"):
        page = console.get(SETUP + step)
        says(page, SETTINGS["name"])
        assert "<b>" not in page.text
    says(console.post(f"{SETUP}/publish"), "There are no precincts", 422)
    says(console.post(f"{SETUP}/rehearse"), "precincts", 422)
    says(upload(console, "history", "a,b\n1,2"), "precincts first", 422)
    assert console.get(f"{SETUP}/export.zip").status_code == 422
    preview = upload(console, "precincts", FOLDER["precincts.csv"])
    says(send(console, "precincts", preview, save="1"), "3 precincts in 2 wards")


def test_nothing_is_saved_until_its_reading_has_been_seen(site, console):
    preview = upload(console, "history", "Precinct,Ballots,Cards\n501,1111,2222\n<i>,5,5")
    says(preview, "1,111")
    assert "<i>" not in preview.text
    cards = {"column-1": "ignored", "column-2": "ballots"}
    changed = send(console, "history", preview, **cards, save="1")
    says(changed, "Check the new preview", 422)
    says(send(console, "history", changed, label="last year", save="1"), "its year", 422)
    assert list(load(site.database, "test").election.history) == ["2022 general"]
    says(send(console, "history", changed, save="1"), "Saved")
    assert load(site.database, "test").election.history["2024 general"].turnout[0] == 2222
    says(send(console, "history", changed, save="1"), "already been saved", 422)
    console.post(f"{SETUP}/history/remove", label="2024 general")
    assert list(load(site.database, "test").election.history) == ["2022 general"]


def test_a_sheet_a_race_and_a_method_can_be_chosen(console):
    header = ["Precinct", "Race", "Method", "Votes"]
    rows = [[501, "Mayor", "Polls", 1001], [501, "Judge", "Polls", 2002], [501, "Judge", "X", 1001]]
    book = xlsx(First=[["Precinct", "Ballots"], [501, 7007]], Second=[header, *rows])
    page = upload(console, "history", book, "2024.xlsx")
    says(page, "7,007")
    says(page := send(console, "history", page, sheet="Second"), "1,001")
    page = send(console, "history", page, **{"race-0": "", "race-1": "1"})
    says(page, "say which voting method 'X' is", 422)
    says(page := send(console, "history", page, **{"method-1": "mail"}), "3,003")
    says(send(console, "history", page, save="1"), "Saved")


def test_new_boundaries_are_drawn_and_their_wards_can_be_corrected(site, console):
    rings = {"0501": strip(-75.02, -75.01), "1201": strip(-75.01, -75)}
    preview = upload(console, "precincts", geojson(rings), "map.geojson")
    says(preview, "A map of the file")
    preview = send(console, "precincts", preview, ward="none")
    send(console, "precincts", preview, save="1", accept_loss=consent(preview))
    election = load(site.database, "test").election
    assert (election.wards, election.has_map) == (("All",), True)
    assert election.history["2022 general"].turnout.tolist() == [400, 400]


def test_a_loss_of_counts_is_shown_and_must_be_accepted(site, console):
    def history():
        return load(site.database, "test").election.history["2022 general"].turnout.tolist()

    renamed = "Ward,Pct\n5,1\n5,2\n5,3\nHill,1\nHill,2"
    says(preview := upload(console, "precincts", renamed), "12 is now Hill.")
    saved = send(console, "precincts", preview, save="1")
    says(saved, "Check readiness")
    assert "add past results" not in saved.text
    assert history() == [400] * 5

    other = upload(console, "precincts", "Ward,Pct\n5,1\nHill,1")
    preview = upload(console, "precincts", renamed.removesuffix("\nHill,2"))
    says(preview, "Ballots in 2022 general: <strong>400</strong> of 2,000")
    says(preview, "does not match: Hill-2.")
    for answer in ("", consent(other)):
        says(send(console, "precincts", preview, save="1", accept_loss=answer), "Nothing was", 422)
    assert history() == [400] * 5
    says(send(console, "precincts", preview, save="1", accept_loss=consent(preview)), "Saved")
    assert history() == [400] * 4


def test_previews_warn_of_joined_rows_and_of_results_with_no_split(console):
    says(upload(console, "precincts", "Precinct\n1\n2\n1"), "rows 2 and 4 are both “1”")
    says(upload(console, "history", "Precinct,Ballots\n501,9"), "does not say how many voted early")
    assert "does not say" not in upload(console, "history", "Precinct,Ballots,Mail\n501,9,1").text


def test_mail_days_and_results_lead_to_the_next_election(site, console):
    says(send(console, "mail", upload(console, "mail", FOLDER["mail.csv"]), save="1"), "2,100")
    says(console.post(f"{SETUP}/days", days="election,time,share\n2022,9,7"), "row 2: share", 422)
    says(console.post(f"{SETUP}/days", days=FOLDER["past_days.csv"]), "17:00,0.75")
    preview = upload(console, "results", FOLDER["results.csv"])
    says(send(console, "results", preview, save="1"), "polls have not closed", 422)
    site.now += dt.timedelta(hours=9)
    says(send(console, "results", preview, save="1"), "765")
    says(console.get("/console/new", after="test"), "Its certified results join")
    says(console.post("/console/new", **SETTINGS, slug="next", after="test"), "Ready to publish")
    assert load(site.database, "next").election.history["2026-11-03"].turnout[0] == 310


def test_a_download_can_be_imported_and_a_faulty_one_stores_nothing(site, console):
    def import_(data):
        return console.post("/console/import", files={"file": ("town.zip", data)})

    says(import_(zipped(FOLDER | {"mail.csv": "precinct,registered\n9,9"})), "mail.csv, row 2", 422)
    assert console.get("/console/e/town/setup").status_code == 404
    extra = {"submissions.csv": FOLDER["submissions.csv"] + ",5,9,9:00,1,"}
    says(import_(zipped(FOLDER | extra)), "Reports set aside: 1")
    says(import_(console.get("/console/e/town/setup/export.zip").content), "Imported")
    with site.database.read() as connection:
        assert count_reports(connection, load(site.database, "town").listing.id) == 2


def test_an_upload_over_the_limit_is_refused(console, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    says(upload(console, "history", b"1" * (limits.MEGABYTE + 1)), "limit of 1 MB", 422)


def test_a_rehearsal_plays_apart_from_the_real_election(site, console):
    says(console.post(f"{SETUP}/rehearse"), "Rehearsal")
    rehearsal = load(site.database, "test-rehearsal").listing
    site.now += dt.timedelta(minutes=10)
    wait_until(lambda: load(site.database, "test-rehearsal").listing.has_results)
    with site.database.read() as connection:
        assert count_reports(connection, rehearsal.id) > 100
    assert site.stored() == []
    says(console.post("/console/e/test-rehearsal/setup/publish"), "never listed", 422)
