"""The EM fit. With weights and variances held, the fit is linear; each pass then revises them."""

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Reports
from model.standard import outliers
from model.standard.city import fit_city
from model.standard.day import Days, trend_of
from model.standard.design import design
from model.standard.effects import eliminate, leave_one_out
from model.standard.noise import log_number
from model.standard.posterior import Posterior
from model.standard.prior import Prior
from model.standard.reporting import given_reporting
from model.standard.scales import Scales, rescale
from model.standard.trend import SPANS

PASSES = 7  # always as many, so that the estimate does not jump when a test of convergence does
_PASSES_BEFORE_RESCALING = 2  # typos would otherwise pass for a wild day
_DAMPING = 0.3  # two reports that contradict each other would otherwise take turns
_FIRST_DOUBT = 0.5**2
_QUIET = 0.25  # of the reports in the median report's ward


def fit_reports(before: Prior, days: Days, reports: Reports) -> Posterior:
    reported, slot = np.unique(reports.precinct, return_inverse=True)
    logs = log_number(reports.number)
    parameters = _first_guess(days, reports.hour, logs - before.log_share[reports.precinct])
    trend, scales = (
        days.chance @ trend_of(parameters),
        Scales.usual(given_reporting(before, reports)),
    )
    doubt, wrong = np.full(len(reports), _FIRST_DOUBT), np.zeros(0)
    spans = SPANS[-1:]

    for done in range(PASSES):
        prior = given_reporting(before.given_city(trend[-1]), reports)
        terms = design(prior, days.knots, trend, reports.precinct, reports.hour)
        table, noise = terms.table, scales.noise * terms.report_variance
        table[:, -1] = logs - terms.log_count
        if done == 0:
            _, pull = outliers.judge(table[:, -1], doubt, noise, reports.vouched, wrong)
            pull *= _corroboration(prior.ward[reports.precinct])
        weight = outliers.weight(pull, doubt, noise)

        own, wards = scales.own_variance(prior, trend[-1])[reported], scales.ward_variance(prior)
        effects = eliminate(table, terms.modes, weight, slot, prior.ward[reported], own, wards)
        by_knot = weight @ table[:, -1 - len(trend) : -1]
        city = fit_city(
            days, parameters, trend, effects.information, by_knot, scales.factors, spans
        )
        left = leave_one_out(table, terms.modes, weight, slot, effects, city.mean, city.covariance)
        wrong, new_pull = outliers.judge(left.left_out, left.doubt, noise, reports.vouched, wrong)

        if done == PASSES - 1:
            break
        pull = new_pull if done == 0 else _DAMPING * pull + (1 - _DAMPING) * new_pull
        parameters, trend, doubt = city.trend.parameters, city.trend.mean, left.doubt
        # The span is chosen once, when the worst mistakes have been found.
        spans = SPANS if done == _PASSES_BEFORE_RESCALING else (city.span,)
        if done >= _PASSES_BEFORE_RESCALING:
            squares = float(weight @ (left.unfitted * left.left_out) ** 2)
            count = float(left.unfitted @ (1 - wrong))
            scales = rescale(scales, prior, reported, effects, city, squares, count)
        del terms, table, effects, left  # hundreds of megabytes on a huge day
    return Posterior(
        prior, days.knots, scales, city, reported, effects, left, terms.modes, noise, weight, wrong
    )


def _corroboration(ward: IntArray) -> FloatArray:
    """Reports from quiet wards sit out the first pass, to be judged by what the others imply.

    Otherwise a few that are wrong in the same way would vouch for each other.
    """
    company = np.bincount(ward)[ward]
    weight: FloatArray = np.minimum(company / (_QUIET * np.median(company)), 1) ** 2
    return weight


def _first_guess(days: Days, hours: FloatArray, city_logs: FloatArray) -> FloatArray:
    """Each sort of day as its prior has it, at the level of the median report."""
    parameters = days.mean.copy()
    for sort, trend in zip(parameters, trend_of(days.mean), strict=True):
        sort[0] += np.median(city_logs - np.interp(hours, days.knots, trend))
    return parameters
