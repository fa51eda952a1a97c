import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.estimates.fit import Estimator
from app.estimates.public import CITY_PARTS, PRECINCT_PARTS, WARD_PARTS, public_document, rounded
from app.reports.report import Report
from tests.places import small_election

PARTS = st.sampled_from([CITY_PARTS, WARD_PARTS, PRECINCT_PARTS])


@given(st.integers(0, 10**8), PARTS)
def test_rounding_is_coarse_but_close(count, parts):
    assert rounded(count, parts) % 10 == 0
    assert abs(rounded(count, parts) - count) <= max(5, count / parts / 2)


def test_rounding_never_reverses_an_order():
    for parts in (CITY_PARTS, WARD_PARTS, PRECINCT_PARTS):
        counts = [rounded(count, parts) for count in range(25_000)]
        assert counts == sorted(counts)


def batched(document):
    return document["precincts"], document["dots"], document["precincts_as_of"]


def test_precinct_figures_wait_for_ten_reports_and_half_an_hour(site, town):
    site.open(town.election, at="12:00", reports=town.reports)
    first = site.estimate()
    fresh = [
        Report(one.id, 720, 300 + n, site.now) for n, one in enumerate(town.election.precincts)
    ]

    def after(reports, at):
        site.set_time(at)
        assert all(site.send(report).status_code == 201 for report in reports)
        site.refit()
        return site.estimate()

    assert batched(after(fresh[:9], "13:00")) == batched(first)
    second = after(fresh[9:10], "13:01")
    assert second["precincts"] != first["precincts"]
    assert batched(after(fresh[10:30], "13:30")) == batched(second)
    assert after([], "13:31")["precincts"] != second["precincts"]


def test_at_closing_the_last_batch_is_scaled_to_its_wards_and_then_waits_again():
    election = small_election({"01": 1, "02": 4, "03": 4, "04": 4})
    noon, estimator = election.setup.moment(720), Estimator(election)
    reports = [Report(one.id, 700, 200 + n, noon) for n, one in enumerate(election.precincts)]

    def published(minute, last):
        exact = estimator.estimate(reports, minute).document
        return public_document(election, exact, reports, election.setup.moment(minute), last)

    midday = published(720, None)
    reports += [Report(one.id, 1195, 260, noon) for one in election.precincts[1:9]]
    closed = published(1200, midday)
    assert closed["total"]["at_close"]["estimate"] < 0.8 * midday["total"]["at_close"]["estimate"]
    assert closed["precincts_as_of"] == closed["as_of"]
    for ward in closed["wards"]:
        parts = [one["so_far"] for one in closed["precincts"] if one["ward"] == ward["ward"]]
        in_all = sum(part["estimate"] for part in parts)
        assert in_all == pytest.approx(ward["at_close"]["estimate"], rel=0.05)
    reports.append(Report("0401", 1199, 400, noon))
    assert batched(published(1200, closed)) == batched(closed)


def test_a_ward_of_one_precinct_is_treated_as_a_precinct():
    election = small_election({"01": 1, "02": 4, "03": 4, "04": 4})
    noon, estimator = election.setup.moment(720), Estimator(election)
    reports = [Report(one.id, 600 + n, 100 + n, noon) for n, one in enumerate(election.precincts)]
    exact = estimator.estimate(reports[1:], 720).document
    before = public_document(election, exact, reports[1:], noon, None)
    reports[0] = Report("0101", 700, 200, noon)
    exact = estimator.estimate(reports, 720).document
    after = public_document(election, exact, reports, noon + dt.timedelta(minutes=1), before)
    assert after["wards"][0] == before["wards"][0]
    assert after["wards"][0]["reports"] is None
