"""The fast algebra against plain dense calculations."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import block_diag

from model.inputs import Reports
from model.simulate import simulate_city, simulate_day
from model.standard import trend
from model.standard.checks import check_others, check_reports
from model.standard.day import days_prior, slope_of, trend_of
from model.standard.design import design
from model.standard.em import fit_reports
from model.standard.guidance import ask_next
from model.standard.noise import log_number
from model.standard.prior import precinct_prior
from model.standard.typical_days import TYPICAL_DAYS


class Dense:
    """The fitted model as one regression, with a column for every effect."""

    def __init__(self, fitted, reports):
        self.fitted, prior, scales = fitted, fitted.prior, fitted.scales
        self.x, offset = self.rows(reports.precinct, reports.hour)
        self.y = log_number(reports.number) - offset
        variances = scales.factors, scales.ward_variance(prior).ravel()
        own = scales.own_variance(prior, fitted.city.origin[-1]).ravel()
        knots = len(fitted.knots)
        precision = block_diag(np.zeros((knots, knots)), np.diag(1 / np.r_[*variances, own]))
        precision += self.x.T @ (fitted.weight[:, None] * self.x)

        # The trend's posterior is taken as given; everything else is conditioned on it.
        given_trend = np.linalg.inv(precision[knots:, knots:])
        along = np.vstack([np.eye(knots), -given_trend @ precision[knots:, :knots]])
        self.mean = along @ (fitted.city.trend.mean - fitted.city.origin)
        self.mean[knots:] += given_trend @ self.x[:, knots:].T @ (fitted.weight * self.y)
        self.covariance = along @ fitted.city.trend.covariance @ along.T
        self.covariance[knots:, knots:] += given_trend

    def rows(self, precinct, hour):
        fitted, ward = self.fitted, self.fitted.prior.ward
        terms = design(fitted.prior, fitted.knots, fitted.city.origin, precinct, hour)
        factors, by_knot = np.split(terms.table[:, :-1], [-len(fitted.knots)], axis=1)
        members = np.eye(ward.max() + 1)[ward[precinct]], np.eye(len(ward))[precinct]
        local = (
            (member[:, :, None] * terms.modes[:, None]).reshape(len(precinct), -1)
            for member in members
        )
        return np.hstack([by_knot, factors, *local]), terms.log_count

    def everywhere(self, hour):
        return self.rows(np.arange(len(self.fitted.prior.ward)), np.array([hour]))


@pytest.fixture(scope="module")
def village():
    rng = np.random.default_rng(3)
    place = simulate_city(rng, precincts=40, wards=5).place
    prior = precinct_prior(place)
    days = days_prior(place, TYPICAL_DAYS, prior.city_log_count, prior.city_log_sd)
    return prior, days, simulate_day(rng, place, 60).reports


@pytest.fixture(scope="module")
def reports(village):
    return village[2]


@pytest.fixture(scope="module")
def fitted(village):
    return fit_reports(*village)


@pytest.fixture(scope="module")
def dense(fitted, reports):
    return Dense(fitted, reports)


@pytest.mark.parametrize("hour", [7.2, 13.4, 20.0])
def test_every_precincts_mean_and_covariance(fitted, dense, hour):
    moment, (x, offset), ward = fitted.at(hour), dense.everywhere(hour), fitted.prior.ward
    assert 0 < len(fitted.reported) < len(ward)
    assert moment.log_count == pytest.approx(offset + x @ dense.mean, abs=1e-7)
    covariance = (
        moment.city @ fitted.city.covariance @ moment.city.T
        + (ward[:, None] == ward) * (moment.ward @ moment.ward.T)
        + np.diag((moment.own[:, :-1] ** 2).sum(axis=1))
    )
    assert covariance == pytest.approx(x @ dense.covariance @ x.T, abs=1e-8)


def test_leaving_each_report_out_and_its_influence(fitted, dense, reports):
    close, (x, _) = fitted.at(20), dense.everywhere(20)
    final = np.exp(close.log_count)
    influence = check_reports(fitted, reports, close, final).influence
    precision = np.linalg.inv(dense.covariance)
    for row in range(0, len(reports), 7):
        own, weight = dense.x[row], fitted.weight[row]
        without = np.linalg.solve(
            precision - weight * np.outer(own, own),
            precision @ dense.mean - weight * own * dense.y[row],
        )
        residual = dense.y[row] - own @ without
        assert fitted.residuals.left_out[row] == pytest.approx(residual, abs=1e-4)
        assert influence[row] == pytest.approx(final @ x @ (dense.mean - without), abs=0.1)


def test_the_influence_of_a_report_not_yet_counted(fitted, dense):
    close, (x, _) = fitted.at(20), dense.everywhere(20)
    final, precinct, hour = np.exp(close.log_count), np.arange(40), np.linspace(8, 19, 40)
    new, offset = dense.rows(precinct, hour)
    others = Reports(precinct, hour, np.full(40, 90.0), np.ones(40, dtype=bool))
    noise = fitted.of(precinct, hour).report_variance
    surprise = log_number(others.number) - offset - new @ dense.mean
    gain = final @ x @ dense.covariance @ new.T / (np.diag(new @ dense.covariance @ new.T) + noise)
    assert check_others(fitted, close, final, others).influence == pytest.approx(gain * surprise)


def test_each_precinct_to_ask_is_the_best_given_those_before(fitted, dense, reports):
    now, (x, _) = fitted.at(20), dense.everywhere(20)
    count, covariance = np.exp(now.log_count), x @ dense.covariance @ x.T
    at_first, silent = count @ covariance @ count, set(range(40)) - set(reports.precinct)

    def after(precinct):
        column = covariance[precinct]
        noise = now.report_variance[precinct]
        return covariance - np.outer(column, column) / (column[precinct] + noise)

    suggestions = ask_next(fitted, reports, now)
    assert {precinct for precinct, _ in suggestions} == silent
    for precinct, width in suggestions:
        assert precinct == min(silent, key=lambda one: count @ after(one) @ count)
        covariance = after(precinct)
        silent.remove(precinct)
        assert width == pytest.approx(np.sqrt(count @ covariance @ count / at_first))


def test_the_trend_is_the_peak_of_its_posterior(village):
    _, days, _ = village
    days = replace(days, chance=np.ones(1), mean=days.mean[-1:], precision=days.precision[-1:])
    origin, precision = trend_of(days.mean)[0], 400 * np.eye(len(days.knots))
    evidence = trend.Evidence(origin, precision, precision @ np.linspace(-0.2, 0.1, len(origin)))
    peak = trend.steady(days, days.mean, evidence).parameters[0]

    def log_posterior(parameters):
        departure, strayed = trend_of(parameters) - origin, parameters - days.mean[0]
        fit = departure @ (evidence.score - precision @ departure / 2)
        return fit - strayed @ days.precision[0] @ strayed / 2

    for nudge in 0.01 * np.eye(len(peak)):
        assert log_posterior(peak) > max(log_posterior(peak + nudge), log_posterior(peak - nudge))


def test_the_trends_slope_is_its_derivative(village):
    start = village[1].mean[-1:]
    nudged = trend_of(start + 1e-6 * np.eye(start.shape[1]))
    assert slope_of(start)[0] == pytest.approx((nudged - trend_of(start)).T / 1e-6, abs=1e-5)
