"""Reports that come through a volunteer's link or an organizer's upload."""

import re

import pytest

from app.web.site import Site
from tests.organizer import Console, words
from tests.places import small_election
from tests.voter import fields_in, sent

HOME = "/console/e/test"


def new_link(service):
    console = Console(service.open(small_election()))
    made = console.post(f"{HOME}/volunteers", name="Library")
    return console, re.search(r"/v/[\w-]+", made.text)[0]


def filled(page, *rows):
    names = ("ward", "precinct", "number", "time")
    return fields_in(page) | {
        f"{name}-{index}": value
        for index, row in enumerate(rows)
        for name, value in zip(names, row, strict=True)
    }


def test_a_sheet_stores_its_good_rows_and_hands_back_the_rest(site):
    _, link = new_link(site)
    rows = [("5", "1", "150", ""), ("", "99", "140", ""), ("7", "2", "9000", "11:30")]
    typed = filled(site.client.get(link), *rows)
    site.client.post(link, data=typed)
    site.set_time("12:05")
    page = site.client.post(link, data=typed)  # a reload
    assert sent(site) == [("0501", 720, 150)]
    assert "2 rows are not saved yet" in words(page)

    site.set_time("12:30")
    assert site.client.post(link, data=fields_in(page) | {"precinct-0": "9"}).status_code == 200
    assert sent(site)[1:] == [("0509", 725, 140), ("0702", 690, 9000)]
    assert {(one.channel, one.source) for one in site.stored()} == {("volunteer", "Library")}


def test_a_revoked_link_stops_at_once_and_an_undo_revives_it(service):
    console, link = new_link(service)
    typed = filled(service.client.get(link), ("5", "1", "150", ""))
    assert "already a link" in words(console.post(f"{HOME}/volunteers", name="Library"))
    done = console.press(console.get(f"{HOME}/volunteers"), "Revoke this link")
    assert service.client.get(link).status_code == 404
    assert service.client.post(link, data=typed).status_code == 404
    assert not sent(service)
    console.press(done, "Undo")
    assert service.client.post(link, data=typed).status_code == 200
    assert "Library 1 report" in words(console.get(f"{HOME}/volunteers"))


@pytest.mark.parametrize("failing", ["read", "write"])
def test_a_sheet_keeps_what_was_typed_while_the_database_is_away(site, monkeypatch, failing):
    async def away(*_):
        raise TimeoutError

    _, link = new_link(site)
    typed = filled(site.client.get(link), ("5", "1", "150", "11:00"))
    with monkeypatch.context() as patch:
        patch.setattr(Site, failing, away)
        page = site.client.post(link, data=typed)
    assert (page.status_code, sent(site)) == (503, [])
    site.client.post(link, data=fields_in(page))
    assert sent(site) == [("0501", 660, 150)]


def upload(console, content, home=HOME):
    return words(console.post(f"{home}/upload", files={"file": ("sheet.csv", content)}))


def test_an_upload_lists_the_rows_that_it_sets_aside(site):
    console = Console(site.open(small_election()))
    rows = "Ward;Division;Time;Number\n5;1;9:00;60\n5;99;9:00;60\n5;2;18:00;300\n"
    page = upload(console, rows)
    assert "New reports 1 Already stored 0 Set aside 2" in page
    assert re.search(r"3 precinct: .* 4 .*still to come", page)
    site.set_time("19:00")
    assert "New reports 2 Already stored 1 Set aside 0" in upload(console, rows.replace("99", "9"))
    assert "sheet.csv" in upload(console, "ward,division\n5,1\n")
    assert len(sent(site)) == 3


def test_a_file_saved_again_without_its_seconds_adds_nothing(site):
    console = Console(site.open(small_election()))
    rows = "Timestamp,Ward,Division,Time,Number\n11/3/2026 9:02{},5,1,9:00,60\n"
    assert "New reports 1" in upload(console, rows.format(":41"))
    assert "New reports 0 Already stored 1" in upload(console, rows.format(""))


def test_a_growing_google_forms_export_ends_as_the_whole_day(site, shared, real_day):
    day = real_day("philadelphia-2019-05")
    console, home = Console(site.open(day.election)), f"/console/e/{day.election.slug}"
    site.set_time("23:59", days_later=1)
    lines = (shared / "elections" / site.slug / "submissions.csv").read_bytes().splitlines(True)
    for end in (300, None, None):
        page = upload(console, b"".join(lines[:end]), home)
    assert f"New reports 0 Already stored {len(day.reports)}" in page
    assert [one.report for one in site.stored()] == day.reports
