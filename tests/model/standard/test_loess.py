import numpy as np
import pytest

from model.simulate import simulate_day
from model.standard.day import days_prior
from model.standard.em import fit_reports
from model.standard.loess import loess_matrix
from model.standard.prior import precinct_prior
from model.standard.trend import loess_fixed_point
from model.standard.typical_days import TYPICAL_DAYS

RNG = np.random.default_rng(0)
X = np.sort(RNG.uniform(7, 20, 40))
Y, WEIGHT = np.sin(X) + RNG.normal(0, 0.2, 40), RNG.uniform(0.2, 5, 40)


def textbook_loess(y, at, span):
    """Cleveland's: a weighted quadratic through each point's neighbours."""
    distance = np.abs(X - at)
    tricube = np.clip(1 - (distance / sorted(distance)[int(span * len(X)) - 1]) ** 3, 0, 1) ** 3
    return np.polyval(np.polyfit(X, y, 2, w=np.sqrt(tricube * WEIGHT)), at)


@pytest.mark.parametrize("span", [0.2, 0.5, 1.0])
def test_it_matches_local_polynomial_fits(span):
    at = np.linspace(7, 20, 14)
    expected = [textbook_loess(Y, one, span) for one in at]
    assert loess_matrix(X, WEIGHT, at, span) @ (WEIGHT * Y) == pytest.approx(expected)


def test_one_solve_reaches_where_em_comes_to_rest():
    groups = np.eye(8)[np.arange(40) % 8]
    effects_covariance = 0.1 * groups @ groups.T
    precision = np.linalg.inv(effects_covariance + np.diag(1 / WEIGHT))
    curve = np.zeros(40)
    for _ in range(60):
        effects = effects_covariance @ precision @ (Y - curve)
        curve = np.array([textbook_loess(Y - effects, one, 0.5) for one in X])
    solved = loess_fixed_point(X, WEIGHT, precision, 0.5) @ precision @ Y
    assert solved == pytest.approx(curve, abs=1e-5)


def test_more_reports_earn_a_narrower_span(place):
    prior = precinct_prior(place)
    days = days_prior(place, TYPICAL_DAYS, prior.city_log_count, prior.city_log_sd)
    few, many = (simulate_day(np.random.default_rng(0), place, n).reports for n in (25, 2000))
    assert fit_reports(prior, days, few).city.span >= 0.5
    assert fit_reports(prior, days, many).city.span <= 0.25
