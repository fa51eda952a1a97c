"""No public route ties one report's precinct to its time or number, even before against after.

The argument has two halves: every route rests on the published estimate alone, and one report
moves nothing in that estimate but rounded city and ward figures.
"""

import csv
import io
import re

import pytest

from app.elections.store import revise, save_results
from app.estimates.public import BATCH_REPORTS
from tests.visitor import public_paths

WARD, PRECINCT, MINUTE, ODD_NUMBER = "02", "3", "13:37", 86417
TELLTALE = re.compile(rb"\b(?:86,?417|(?:13|1):37)\b")
# What may differ after one report. None of it names a precinct, a time of voting or a number.
MAY_CHANGE = {"reports", "total", "all_ballots", "comparisons", "wards", "curve", "forecast"}


@pytest.fixture
def live(site, town):
    return site.open(town.election, at="14:00", reports=town.reports)


@pytest.fixture
def closed(site, town):
    return site.open(town.election, at="21:00", reports=town.reports)


def add_results(site, town):
    with site.database.write() as connection:
        save_results(connection, site.listing.id, town.election, town.results)
    site.refit()


def everything(site):
    """What a signed-out visitor gets from every route."""
    answers = {}
    for path in public_paths(site, WARD):
        for query in ("", f"?ward={WARD}&precinct={PRECINCT}"):
            # A header that no earlier request had gets past the one-second cache.
            headers = {"If-None-Match": f'"{len(site.stored())}-{site.now}"'}
            response = site.client.get(path + query, headers=headers)
            assert response.status_code < 500, path
            if response.status_code == 200:
                answers[path + query] = re.sub(rb'name="key" value="[^"]*"', b"", response.content)
    tails = ("", "/report", f"/wards/{WARD}", "/precinct-map", "/precincts.csv", "/scorecard")
    assert {f"/e/{site.slug}{tail}" for tail in tails} <= answers.keys()
    return answers


def report(site, number, **changes):
    fields = {"ward": WARD, "precinct": PRECINCT, "time": MINUTE, "number": number}
    assert site.post(**fields | changes).status_code == 201
    site.refit()


def routes_telling(site):
    return [path for path, content in everything(site).items() if TELLTALE.search(content)]


def routes_moved_by_an_unpublished_report(site):
    with site.database.write() as connection:
        revise(connection, site.listing.id, paused=True)
    site.refit()
    before = everything(site)
    report(site, ODD_NUMBER)
    return [path for path, content in everything(site).items() if content != before[path]]


def test_no_route_shows_a_reports_time_or_number_from_its_arrival_to_the_scorecard(live, town):
    report(live, ODD_NUMBER)
    assert routes_telling(live) == []
    for number in range(BATCH_REPORTS):
        assert live.post(ward=4, precinct=1, time="13:00", number=200 + number).status_code == 201
    live.set_time("21:00")
    live.refit()
    assert live.estimate()["precincts_as_of"][11:16] == "20:00"
    add_results(live, town)
    assert f"/e/{live.slug}/scorecard.csv" in everything(live)
    assert routes_telling(live) == []


def test_every_route_rests_on_the_published_estimate_alone(live):
    assert routes_moved_by_an_unpublished_report(live) == []


def test_and_still_does_once_there_is_a_scorecard(closed, town):
    add_results(closed, town)
    assert routes_moved_by_an_unpublished_report(closed) == []


def test_a_new_route_that_leaks_would_be_caught(live):
    @live.app.get("/latest")
    def latest():
        return live.stored()[-1].report.number

    assert routes_moved_by_an_unpublished_report(live)[0] == routes_telling(live)[0] == "/latest"


def test_one_report_moves_only_rounded_city_and_ward_figures(live):
    # Long enough after the last batch that only the want of reports holds the next one back.
    live.set_time("15:00")
    live.refit()
    before, pages_before = live.estimate(), everything(live)
    report(live, 333)
    after, pages_after = live.estimate(), everything(live)

    changed = {key for key in before if before[key] != after[key]}
    assert {"reports", "wards"} <= changed <= MAY_CHANGE
    figures = [after["total"], after["all_ballots"], *after["wards"]]
    intervals = [one[when] for one in figures for when in ("so_far", "at_close")]
    for interval in intervals + after["curve"] + after["forecast"]:
        assert [interval[end] % 10 for end in ("estimate", "low", "high")] == [0, 0, 0]

    home = f"/e/{live.slug}"
    for path in (f"{home}/precincts.csv", f"{home}/precinct-map", f"{home}/report"):
        assert pages_before[path] == pages_after[path]
    ward_page = f"{home}/wards/{WARD}"
    assert pages_before[ward_page] != pages_after[ward_page]
    assert precinct_rows(pages_before[ward_page]) == precinct_rows(pages_after[ward_page]) != []


def precinct_rows(page):
    return re.findall(rb"<tr[ >](?:(?!</tr>).)*Division \d.*?</tr>", page, re.DOTALL)


def test_the_scorecard_gives_away_no_report_that_came_after_the_last_batch(closed, town):
    def rows(name):
        return csv.DictReader(io.StringIO(closed.client.get(f"/e/{closed.slug}/{name}").text))

    batch = {
        row["precinct"]: (row["at_close"], row["at_close_low"], row["at_close_high"])
        for row in rows("precincts.csv")
    }
    report(closed, 333)
    add_results(closed, town)
    scored = {
        row["precinct"]: (row["estimate"], row["low"], row["high"])
        for row in rows("scorecard.csv")
        if row["precinct"]
    }
    assert scored == batch != {}
