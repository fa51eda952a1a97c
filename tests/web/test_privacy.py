"""No public route ties one report's precinct to its time or number, even before against after."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from app.elections.store import revise, save_results
from app.estimates.public import BATCH_REPORTS

WARD, PRECINCT, MINUTE = "02", "3", "13:37"
# What may differ after one report. None of it names a precinct, a time of voting or a number.
MAY_CHANGE = {"reports", "total", "all_ballots", "comparisons", "wards", "curve", "forecast"}


@pytest.fixture
def day(site, town):
    """With results already in, so that the scorecard has something to show."""
    site.open(town.election, at="14:00", reports=town.reports)
    with site.database.write() as connection:
        save_results(connection, site.listing.id, town.election, town.results)
    site.refit()
    return site


def everything(site):
    """What a signed-out visitor gets from every route. A new kind of parameter fails here."""
    known = {"slug": site.slug, "name": WARD, "token": "A" * 32, "digest": "0"}
    answers = {}
    for route in iter_route_contexts(site.app.routes):
        if "GET" in route.methods and not route.path.startswith("/console"):
            for query in ("", f"?ward={WARD}&precinct={PRECINCT}"):
                path = route.path_format.format(**known) + query
                # A header that no earlier request had gets past the one-second cache.
                headers = {"If-None-Match": f'"{len(site.stored())}-{site.now}"'}
                response = site.client.get(path, headers=headers)
                assert response.status_code < 500, path
                answers[path] = re.sub(rb'name="(key|csrf)" value="[^"]*"', b"", response.content)
    assert f"/e/{site.slug}/precincts.csv" in answers
    return answers


def report(site, number, **changes):
    fields = {"ward": WARD, "precinct": PRECINCT, "time": MINUTE, "number": number}
    assert site.post(**fields | changes).status_code == 201
    site.refit()


def test_no_route_shows_a_reports_time_or_number_even_after_its_batch(day):
    telltale = re.compile(rb"\b(?:86,?417|(?:13|1):37)\b")
    report(day, 86417)
    live = everything(day)
    for number in range(BATCH_REPORTS):
        report(day, 200 + number, ward=4, time="13:00")
    day.set_time("14:30")
    day.refit()
    assert day.estimate()["precincts_as_of"][11:16] == "14:30"
    for path, content in [*live.items(), *everything(day).items()]:
        assert not telltale.search(content), path


def test_every_route_rests_on_the_published_estimate_alone(day):
    """While that is held still, reports and private refits move not one byte."""
    with day.database.write() as connection:
        revise(connection, day.listing.id, paused=True)
    day.refit()
    before = everything(day)
    report(day, 333)
    after = everything(day)
    assert [path for path in before if before[path] != after[path]] == []


def test_one_report_moves_only_rounded_city_and_ward_figures(day):
    before, pages_before = day.estimate(), everything(day)
    report(day, 333)
    after, pages_after = day.estimate(), everything(day)

    assert (
        {"reports", "wards"} <= {key for key in before if before[key] != after[key]} <= MAY_CHANGE
    )
    figures = [after["total"], after["all_ballots"], *after["wards"]]
    intervals = [one[when] for one in figures for when in ("so_far", "at_close")]
    for interval in intervals + after["curve"] + after["forecast"]:
        assert [interval[end] % 10 for end in ("estimate", "low", "high")] == [0, 0, 0]

    home = f"/e/{day.slug}"
    for path in (f"{home}/precincts.csv", f"{home}/precinct-map", f"{home}/report"):
        assert pages_before[path] == pages_after[path]
    ward_page = f"{home}/wards/{WARD}"
    assert pages_before[ward_page] != pages_after[ward_page]
    assert precinct_rows(pages_before[ward_page]) == precinct_rows(pages_after[ward_page]) != []


def precinct_rows(page):
    return re.findall(rb"<tr[ >](?:(?!</tr>).)*Division \d.*?</tr>", page, re.DOTALL)
