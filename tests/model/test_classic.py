from dataclasses import replace

import numpy as np
import pytest

from model import classic
from model.inputs import Reports
from model.simulate import simulate_city, simulate_day


@pytest.fixture(scope="module")
def place():
    return simulate_city(np.random.default_rng(1), precincts=120, wards=6).place


@pytest.fixture(scope="module")
def day(place):
    return simulate_day(np.random.default_rng(2), place, reports=300)


@pytest.fixture(scope="module")
def fit(place, day):
    return classic.prepare(place)(day.reports, place.closes)


def rows(reports, chosen):
    return Reports(*(values[chosen] for values in vars(reports).values()))


def test_the_posterior_matches_dense_algebra(place, day):
    prior, reports = classic.prior_from_history(place), day.reports
    values = np.log(reports.number) - 5
    sigma = prior.loadings @ prior.loadings.T + np.diag(prior.own)
    design = np.eye(place.precinct_count)[reports.precinct]
    noise = classic.NOISE**2 * np.eye(len(reports))
    gain = sigma @ design.T @ np.linalg.inv(design @ sigma @ design.T + noise)
    posterior = classic.Posterior(prior, reports.precinct)
    assert posterior.mean(values) == pytest.approx(prior.mu + gain @ (values - design @ prior.mu))
    assert posterior.variance() == pytest.approx(np.diag(sigma - gain @ design @ sigma))


def test_the_fit_is_where_plain_alternation_stops(place, day):
    prior, reports = classic.prior_from_history(place), day.reports
    logs = np.log(reports.number)
    alpha, beta = classic.fit_em(prior, reports.precinct, reports.hour, logs)
    posterior = classic.Posterior(prior, reports.precinct)
    assert posterior.mean(logs - alpha) == pytest.approx(beta, abs=1e-3)
    assert classic.loess(reports.hour, logs - beta[reports.precinct]) == pytest.approx(alpha)


def test_the_estimate_is_near_the_truth_and_adds_up(fit, day):
    counts = fit.at_close
    assert counts.city.estimate[0] == pytest.approx(day.final.sum(), rel=0.08)
    assert counts.wards.estimate.sum() == pytest.approx(counts.city.estimate[0])
    assert counts.precincts.estimate.sum() == pytest.approx(counts.city.estimate[0])
    assert fit.curve.estimate[0] == 0
    assert (np.diff(fit.curve.estimate) >= 0).all()


def test_gross_typos_are_marked_and_sound_reports_are_not(fit, day):
    reports = day.reports
    too_high = reports.number > 2 * day.final[reports.precinct]
    assert too_high.any()
    assert (fit.checks.wrong[too_high] > 0.5).all()
    assert (fit.checks.influence[too_high] > 0).all()
    assert (fit.checks.wrong[~day.wrong] > 0.5).mean() < 0.05


def test_the_order_of_reports_is_immaterial_and_noon_has_no_forecast(place, day):
    reports, refit = rows(day.sent_by(12), slice(30)), classic.prepare(place)
    forwards, backwards = refit(reports, 12), refit(rows(reports, slice(None, None, -1)), 12)
    assert forwards.at_close is None
    assert forwards.hours[-1] == 12
    assert (forwards.so_far.wards.quantiles == backwards.so_far.wards.quantiles).all()
    assert forwards.checks.wrong == pytest.approx(backwards.checks.wrong[::-1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("elections", [0, 1, 4])
@pytest.mark.parametrize("same_minute", [False, True])
def test_ten_reports_and_a_patchy_history_still_estimate(place, day, elections, same_minute):
    turnout = place.past.turnout[:, :elections].copy()
    turnout[::3, :1], turnout[5], turnout[7] = np.nan, np.nan, 0
    patchy = replace(place, past=replace(place.past, turnout=turnout))
    reports = rows(day.reports, slice(-20, None, 2))
    if same_minute:
        reports = replace(reports, hour=np.full(10, place.closes))
    fit = classic.prepare(patchy)(reports, place.closes)
    assert fit.so_far.city.estimate[0] == pytest.approx(day.final.sum(), rel=0.4)
    assert np.isfinite(fit.so_far.precincts.quantiles).all()
    assert np.isfinite(fit.checks.wrong).all()
