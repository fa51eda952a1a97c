import csv
import re
from dataclasses import replace

import numpy as np
import pytest

from app.elections.election import Results
from app.elections.store import save_results
from app.reports.store import add_file_reports
from tests.accessibility import assert_accessible


def add(site, reports):
    with site.database.write() as connection:
        add_file_reports(
            connection, site.listing.id, site.election, reports, "b.csv", [None] * len(reports)
        )
    site.refit()


def play(site, election, reports):
    """Publish at noon, at three and at closing. Gives those documents."""
    published = [site.open(election, "12:00", reports).estimate()]
    for time in ("15:00", "20:00"):
        before = site.now
        site.set_time(time)
        add(site, [one for one in reports if before < one.arrived_at <= site.now])
        published.append(site.estimate())
    return published


def certify(site, results):
    with site.database.write() as connection:
        save_results(connection, site.listing.id, site.election, results)
    site.refit()


def scorecard(site, ending=""):
    return site.client.get(f"/e/{site.slug}/scorecard{ending}")


def downloaded(site, level):
    rows = csv.DictReader(scorecard(site, ".csv").content.decode("utf-8-sig").splitlines())
    return [
        {name: int(row[name]) for name in ("estimate", "low", "high")}
        for row in rows
        if row["level"] == level
    ]


def test_it_scores_the_figures_that_the_public_was_given(service, town):
    noon, _, closing = play(service, town.election, town.reports)
    certify(service, town.results)
    page, truth = scorecard(service).text, town.results.turnout.sum()
    total, forecast = closing["total"]["at_close"], noon["total"]["at_close"]
    assert f"{total['low']:,} to {total['high']:,} people voted" in page
    assert f"{forecast['low']:,} to {forecast['high']:,}" in page
    assert f"{abs(total['estimate'] / truth - 1):.1%} too" in page
    assert downloaded(service, "ward") == [one["at_close"] for one in closing["wards"]]
    assert downloaded(service, "precinct") == [one["at_close"] for one in closing["precincts"]]


def test_a_report_since_the_last_batch_moves_no_precinct(site, town):
    *_, closing = play(site, town.election, town.reports)
    site.set_time("21:00")
    add(site, [replace(town.reports[-1], number=town.reports[-1].number + 60)])
    assert site.estimate()["reports"]["received"] == closing["reports"]["received"] + 1
    certify(site, town.results)
    assert downloaded(site, "precinct") == [one["at_close"] for one in closing["precincts"]]


def test_nothing_done_after_seeing_the_results_changes_the_score(site, town):
    *_, closing = play(site, town.election, town.reports[::2])
    certify(site, town.results)
    page = scorecard(site).text
    site.set_time("22:00")
    add(site, town.reports[1::2])
    assert site.estimate()["wards"] != closing["wards"]
    assert scorecard(site).text == page

    certify(site, Results(2 * town.results.turnout, {}))
    assert f"{2 * town.results.turnout.sum():,.0f}" in scorecard(site).text


def test_there_is_none_without_a_closing_estimate_and_nine_results_in_ten(site, town):
    def scored():
        waiting = "nothing to score yet" in scorecard(site).text
        assert scorecard(site, ".csv").status_code == (404 if waiting else 200)
        return not waiting

    def without(count):
        return Results(np.r_[[np.nan] * count, town.results.turnout[count:]], {})

    site.open(town.election, "19:00", town.reports)
    assert not scored()
    certify(site, town.results)
    assert not scored()
    site.set_time("20:00")
    site.refit()
    assert scored()
    certify(site, without(20))
    assert not scored()
    certify(site, without(3))
    assert "Results are missing for 3 of the divisions" in scorecard(site).text


def one_ward(election):
    precincts = tuple(replace(one, ward="01", boundary=None) for one in election.precincts)
    return replace(election, precincts=precincts)


@pytest.mark.parametrize(
    ("alter", "counted"),
    [
        (one_ward, lambda turnout: turnout),
        (lambda election: replace(election, history={}).with_setup(compare_with=[]), np.sqrt),
        (lambda election: election, lambda turnout: turnout * (np.arange(96) > 30)),
        # One missing from every ward.
        (lambda election: election, None),
    ],
    ids=["one ward", "no history", "nobody voted", "no whole ward"],
)
def test_odd_places_and_results_give_a_page_with_no_broken_figure(site, town, alter, counted):
    play(site, alter(town.election), town.reports)
    turnout = town.results.turnout.copy()
    if counted:
        turnout = counted(turnout).round()
    else:
        turnout[np.unique(town.election.ward_of_precinct, return_index=True)[1]] = np.nan
    certify(site, Results(turnout, {}))
    page = scorecard(site).text
    assert "Where we were off" in page
    assert not re.search(r"\b(nan|NaN|inf|None)\b|∞", page)


def test_it_is_accessible_and_every_chart_has_a_table(site, town, new_page):
    play(site, town.election, town.reports)
    certify(site, town.results)
    for screen, scheme, language in [("desktop", "light", "en"), ("phone", "dark", "es")]:
        page = new_page(screen, color_scheme=scheme)
        page.goto(f"{site.url}/e/{site.slug}/scorecard?lang={language}")
        page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        charted = page.locator("section", has=page.get_by_role("img")).all()
        assert len(charted) == 4
        assert all(one.locator("details table").first.is_visible() for one in charted)
        assert_accessible(page)
