import numpy as np
import pytest

from app.estimates.expected import expected_counts
from app.estimates.fit import Estimator, arrived_by
from app.reports.doubts import Expected, doubt_about
from app.reports.report import Report
from app.reports.spelling import read_time
from tests.places import small_election

ELECTION = small_election()
FINAL = np.array([90.0 if one.id == "0507" else 300.0 for one in ELECTION.precincts])
EXPECTED = Expected(FINAL, FINAL, np.array([420.0, 1200.0]), np.array([0.0, 1.0]))


def doubt(precinct, time, number, sent="20:00", expected=EXPECTED):
    report = Report(precinct, read_time(time), number, ELECTION.setup.moment(read_time(sent)))
    return doubt_about(ELECTION, report, expected)


@pytest.mark.parametrize(("time", "number"), [("07:02", 20), ("07:50", 22), ("13:30", 400)])
def test_an_ordinary_number_raises_no_doubt_however_late_it_is_sent(time, number):
    assert doubt("0501", time, number) is None


def test_a_morning_time_with_an_evening_number():
    found = doubt("0501", "07:50", 281, sent="19:50")
    assert (found.kind, found.suggestion.minute) == ("evening", 19 * 60 + 50)


def test_the_evening_is_not_suggested_before_it_comes():
    assert doubt("0501", "07:50", 281, sent="08:00").kind == "high"


def test_a_number_that_fits_the_swapped_precinct():
    found = doubt("0507", "19:00", 280)
    assert (found.kind, found.suggestion.precinct) == ("swap", "0705")


def test_four_times_off():
    assert doubt("0501", "13:54", 832).kind == "high"
    assert doubt("0501", "17:45", 6).kind == "low"


def test_history_sets_the_range_until_there_is_an_estimate():
    expected = expected_counts(ELECTION, None)
    assert doubt("0501", "09:00", 120, expected=expected) is None
    assert doubt("0501", "09:00", 12_345, expected=expected).kind == "high"


def test_few_real_reports_are_questioned(real_day):
    day = real_day("philadelphia-2019-05")
    document = Estimator(day.election).estimate(arrived_by(day.election, day.reports, 900), 900)
    expected = expected_counts(day.election, document.document)
    doubted = sum(doubt_about(day.election, one, expected) is not None for one in day.reports)
    assert 0 < doubted < 0.04 * len(day.reports)
