"""The EM fit. With weights and variances held, the fit is linear; each pass then revises them."""

from dataclasses import dataclass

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

# Fixed, so that the estimate does not jump when a test of convergence does.
_PASSES, _PASSES_ON_A_HUGE_DAY, _HUGE = 7, 5, 20_000
_PASSES_BEFORE_RESCALING = 2  # typos would otherwise pass for a wild day
_DAMPING = 0.3  # two reports that contradict each other would otherwise take turns
_FIRST_DOUBT = 0.5**2
_QUIET = 0.25  # of the reports in the median report's ward


@dataclass(frozen=True, eq=False)
class Held:
    """What one pass holds fixed."""

    parameters: FloatArray  # of each sort of day
    trend: FloatArray
    spans: tuple[float, ...]
    scales: Scales
    # By report, as `outliers` has them:
    pull: FloatArray
    doubt: FloatArray
    wrong: FloatArray


def fit_reports(prior: Prior, days: Days, reports: Reports) -> Posterior:
    held = _first_guess(prior, days, reports)
    passes = _PASSES if len(reports) < _HUGE else _PASSES_ON_A_HUGE_DAY
    for done in range(passes - 1):
        held = _revised(held, _fit(prior, days, reports, held), done)
    return _fit(prior, days, reports, held)


def _fit(before: Prior, days: Days, reports: Reports, held: Held) -> Posterior:
    trend, scales = held.trend, held.scales
    prior = given_reporting(before.given_city(trend[-1]), reports)
    terms = design(prior, days.knots, trend, reports.precinct, reports.hour)
    table, modes, noise = terms.table, terms.modes, scales.noise * terms.report_variance
    table[:, -1] = log_number(reports.number) - terms.log_count
    weight = outliers.weight(held.pull, held.doubt, noise)

    reported, slot = np.unique(reports.precinct, return_inverse=True)
    own, wards = scales.own_variance(prior, trend[-1])[reported], scales.ward_variance(prior)
    effects = eliminate(table, modes, weight, slot, prior.ward[reported], own, wards)
    by_knot = weight @ table[:, -1 - len(trend) : -1]
    city = fit_city(
        days, held.parameters, trend, effects.information, by_knot, scales.factors, held.spans
    )
    left = leave_one_out(table, modes, weight, slot, effects, city.mean, city.covariance)
    wrong, pull = outliers.judge(left.left_out, left.doubt, noise, reports.vouched, held.wrong)
    return Posterior(
        prior, days.knots, scales, city, reported, effects, left, modes, noise, weight, wrong, pull
    )


def _revised(held: Held, fitted: Posterior, done: int) -> Held:
    city, left, scales = fitted.city, fitted.residuals, held.scales
    if done >= _PASSES_BEFORE_RESCALING:
        squares = float(fitted.weight @ (left.unfitted * left.left_out) ** 2)
        count = float(left.unfitted @ (1 - fitted.wrong))
        scales = rescale(
            scales, fitted.prior, fitted.reported, fitted.effects, city, squares, count
        )
    return Held(
        parameters=city.trend.parameters,
        trend=city.trend.mean,
        # The span is chosen once, when the worst mistakes have been found.
        spans=SPANS if done == _PASSES_BEFORE_RESCALING else (city.span,),
        scales=scales,
        pull=_DAMPING * held.pull + (1 - _DAMPING) * fitted.pull if done else fitted.pull,
        doubt=left.doubt,
        wrong=fitted.wrong,
    )


def _first_guess(prior: Prior, days: Days, reports: Reports) -> Held:
    """Each sort of day as its prior has it, at the level of the median report."""
    city_logs = log_number(reports.number) - prior.log_share[reports.precinct]

    def misfit(trend: FloatArray) -> FloatArray:
        return city_logs - np.log(np.interp(reports.hour, days.knots, np.exp(trend)))

    parameters = days.mean.copy()
    parameters[:, 0] += [np.median(misfit(trend)) for trend in trend_of(days.mean)]
    trend = days.chance @ trend_of(parameters)
    doubt, none_judged = np.full(len(reports), _FIRST_DOUBT), np.zeros(0)
    _, pull = outliers.judge(
        misfit(trend), doubt, 1 / (reports.number + 1), reports.vouched, none_judged
    )
    pull *= _corroboration(prior.ward[reports.precinct])
    scales = Scales.usual(given_reporting(prior, reports))
    return Held(parameters, trend, SPANS[-1:], scales, pull, doubt, none_judged)


def _corroboration(ward: IntArray) -> FloatArray:
    """Reports from quiet wards sit out the first pass, to be judged by what the others imply.

    Otherwise a few that are wrong in the same way would vouch for each other.
    """
    company = np.bincount(ward)[ward]
    weight: FloatArray = np.minimum(company / (_QUIET * np.median(company)), 1) ** 2
    return weight
