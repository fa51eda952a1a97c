"""What the estimator promises, on simulated days."""

from dataclasses import replace

import numpy as np
import pytest

from model import scores, standard
from model.inputs import PastDay, Reports
from model.simulate import SCENARIOS, Scenario, simulate_city, simulate_day


def only(reports, chosen):
    return Reports(*(column[chosen] for column in vars(reports).values()))


def with_more(reports, precinct, hour, number, vouched=False):
    more = np.broadcast_arrays(np.atleast_1d(precinct), hour, number, vouched)
    return Reports(*map(np.append, vars(reports).values(), more))


def total(counts):
    return counts.city.estimate[0]


def width(counts):
    return (counts.city.high - counts.city.low)[0] / total(counts)


def test_a_day_is_estimated_closely_and_the_same_each_time(place, day, refit):
    counts = refit(day.reports, 20).so_far
    assert total(counts) == pytest.approx(day.final.sum(), rel=0.04)
    assert scores.summed_error(counts.precincts.estimate, day.final) < 8
    again = standard.prepare(place)(day.reports, 20).so_far
    assert np.array_equal(again.precincts.quantiles, counts.precincts.quantiles)


def test_intervals_hold_about_as_often_as_they_say(place, refit):
    held = []
    for seed in range(30):
        day = simulate_day(np.random.default_rng(seed), place, 200, SCENARIOS["usual"])
        wards, truth = refit(day.reports, 20).so_far.wards, np.bincount(place.ward, day.final)
        held.append([scores.coverage(wards, truth, level) for level in scores.LEVELS])
    assert np.mean(held, axis=0) == pytest.approx(scores.LEVELS, abs=9)


def test_the_interval_widens_when_reports_stop(day, refit):
    morning = day.sent_by(11)
    widths = [width(refit(morning, hour).so_far) for hour in (11, 14, 17, 20)]
    assert widths == sorted(widths)
    assert widths[-1] > 3 * width(refit(day.reports, 20).so_far)


def test_the_forecast_holds_the_truth_and_narrows(day, refit):
    forecasts = [refit(day.sent_by(hour), hour).at_close for hour in (10, 15, 19)]
    assert all(one.city.low < day.final.sum() < one.city.high for one in forecasts)
    assert width(forecasts[0]) > width(forecasts[1]) > width(forecasts[2])


def test_gross_mistakes_are_found_and_ignored(day, refit):
    honest = only(day.reports, ~day.wrong)
    spoiled = (np.arange(len(honest)) % 12 == 0) & (honest.number > 20)
    fit = refit(replace(honest, number=honest.number * np.where(spoiled, 10, 1)), 20)
    assert (fit.checks.wrong[spoiled] > 0.9).all()
    assert (fit.checks.wrong[~spoiled] > 0.5).mean() < 0.01
    assert total(fit.so_far) == pytest.approx(total(refit(honest, 20).so_far), rel=0.01)


def test_a_vouched_report_is_believed(day, refit):
    silent = np.setdiff1d(np.arange(240), day.reports.precinct)[0]
    number = round(day.final[silent] / 3)
    doubted, vouched = (
        refit(with_more(day.reports, silent, 20.0, number, vouch), 20) for vouch in (False, True)
    )
    assert doubted.checks.wrong[-1] > 0.9
    assert vouched.checks.wrong[-1] == 0
    assert vouched.so_far.precincts.estimate[silent] == pytest.approx(number, rel=0.2)


@pytest.mark.parametrize("factor", [0.7, 1.15, 1.5])
def test_a_dozen_plausible_fakes_move_the_total_little(day, refit, factor):
    before = refit(day.reports, 20).so_far
    silent = np.setdiff1d(np.arange(240), day.reports.precinct)[::4][:12]
    hours = np.linspace(10, 19, 12)
    numbers = [round(factor * day.count_by(h)[p]) for p, h in zip(silent, hours, strict=True)]
    after = refit(with_more(day.reports, silent, hours, numbers), 20).so_far
    assert total(after) == pytest.approx(total(before), rel=0.03)


def test_it_follows_a_storm(place, refit):
    for seed in range(3):
        day = simulate_day(np.random.default_rng(seed), place, 2000, Scenario(storm=True))
        fit = refit(day.reports, 20)
        last_hour = 1 - np.interp(19, fit.hours, fit.curve.estimate) / total(fit.so_far)
        assert last_hour == pytest.approx(1 - day.count_by(19).sum() / day.final.sum(), abs=0.025)
        assert total(fit.so_far) == pytest.approx(day.final.sum(), rel=0.03)


def test_it_is_steady_on_25_reports(place, refit):
    reports = simulate_day(np.random.default_rng(4), place, 25).reports
    totals = [total(refit(only(reports, np.arange(25) != row), 20).so_far) for row in range(25)]
    assert np.std(totals) < 0.025 * np.mean(totals)


def test_mail_counts_correct_a_history_without_mail():
    place = simulate_city(np.random.default_rng(5), 240, 12, mail=0.5, past_mail=0).place
    unknown = np.full(240, np.nan)
    uninformed = standard.prepare(replace(place, mail_sent=unknown, mail_returned=unknown))
    informed, errors = standard.prepare(place), []
    for seed in range(4):
        day = simulate_day(np.random.default_rng(seed), place, 100)
        counts = (refit(day.reports, 20).so_far for refit in (informed, uninformed))
        errors.append([scores.summed_error(c.precincts.estimate, day.final) for c in counts])
    with_mail, without = np.mean(errors, axis=0)
    assert with_mail < 0.95 * without


def test_a_places_own_days_replace_the_typical_one(place):
    late = PastDay(np.array([7.0, 12, 16, 20]), np.array([0, 0.15, 0.4, 1]))
    own = replace(place, past_days=(late,))
    day = simulate_day(np.random.default_rng(0), own, 600)
    errors = [
        abs(total(standard.prepare(one)(day.sent_by(13), 13).at_close) / day.final.sum() - 1)
        for one in (own, place)
    ]
    assert errors[0] < 0.2 < errors[1]


def test_twenty_guided_reports_beat_sixty_from_the_crowd(day, refit):
    rng = np.random.default_rng(0)
    first = day.polls.crowd(rng, 100, by=15)
    asked = np.array([precinct for precinct, _ in refit(first, 15).ask_next[:20]])
    guided, crowd = (
        width(refit(with_more(first, more.precinct, more.hour, more.number), 15).so_far)
        for more in (day.polls.ask(rng, asked, 15), day.polls.crowd(rng, 60, by=15))
    )
    assert guided < crowd
