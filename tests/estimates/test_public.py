import datetime as dt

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
