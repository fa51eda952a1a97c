from dataclasses import replace

import pytest

from app.errors import InputError
from app.estimates.backtest import FinishedDay, Trial, means
from app.estimates.scorecard.review import Accuracy, Review, enough_reports, mean_growth
from app.estimates.scorecard.truth import Truth


@pytest.fixture(scope="module")
def day(town):
    return FinishedDay(town.election, town.reports, Truth.of(town.election, town.results))


def test_a_forecast_uses_nothing_that_arrived_later(day):
    noon = day.election.setup.moment(720)
    spoiled = [
        replace(one, number=3 * one.number) if one.arrived_at > noon else one for one in day.reports
    ]
    honest, other = Trial(day, "standard"), Trial(replace(day, reports=spoiled), "standard")
    assert honest.forecasts[0] == other.forecasts[0]
    assert honest.forecasts[1] != other.forecasts[1]


def test_a_day_with_nothing_to_compare_with_is_tested_against_last_time(day):
    plain = replace(day, election=day.election.with_setup(compare_with=[]))
    races = Trial(plain, "standard").closing.races
    assert [race.election for race in races] == [plain.last_time.election]


def test_a_day_with_too_few_reports_is_refused(day):
    with pytest.raises(InputError, match="simulated-city: has too few reports"):
        Trial(replace(day, reports=day.reports[:5]), "standard")


def test_a_review_runs_from_25_reports_to_all_and_accounts_for_its_progress(day):
    trial, steps = Trial(day, "standard"), []
    review = Review.of(trial, {}, steps.append)
    counted = trial.closing.document["reports"]["counted"]
    assert [one.reports for one in review.growth] == [25, 50, 100, counted]
    assert review.growth[0].precinct_error > review.growth[-1].precinct_error
    assert review.growth[-1].ward_error == review.card.marks.ward_error
    assert sum(steps) == pytest.approx(1)


def test_growth_is_averaged_over_common_sizes_and_ends_on_all_reports():
    def review(errors):
        return Review(None, {}, [Accuracy(size, 0, error, 0) for size, error in errors.items()])

    growth = mean_growth([review({25: 10, 50: 6, 80: 5}), review({25: 12, 50: 6, 100: 9, 120: 5})])
    assert [(one.reports, one.ward_error) for one in growth] == [(25, 11), (50, 6), (100, 5)]
    assert enough_reports(growth).reports == 50


def test_a_mean_leaves_out_the_days_without_that_score():
    days = [{"a": {"x": 1, "y": float("nan")}}, {"a": {"x": 3, "y": 5}, "b": {"x": 7}}]
    assert means(days) == {"a": {"x": 2, "y": 5}, "b": {"x": 7}}
