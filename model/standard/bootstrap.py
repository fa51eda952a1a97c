"""Intervals, from a parametric bootstrap of the whole model, unreported precincts included.

With its weights held the fit is linear, so the error of refitting a day drawn from the model is a
known linear map of random shocks, and a replicate is a column of a few matrix products.
"""

import numpy as np

from model.arrays import BoolArray, FloatArray, IntArray, sum_by
from model.fit import QUANTILES, Band, Counts
from model.inputs import Reports
from model.standard.day import interpolation, slope_of, trend_of
from model.standard.effects import by_mode, sum_rows_by
from model.standard.posterior import Moment, Posterior
from model.standard.shocks import REPLICATES, Draws, Shocks
from model.standard.trend import Trend


def bootstrap(
    fitted: Posterior,
    shocks: Shocks,
    reports: Reports,
    now: Moment,
    close: Moment,
    hours: FloatArray,
    as_of: float,
) -> tuple[Counts, Counts, Band]:
    """The counts so far and at closing, and the city's curve at `hours`."""
    city, ward = fitted.city, fitted.prior.ward
    trends = _trends(shocks, city.trend)
    errors = city.with_trend @ (trends - city.trend.mean).T
    root = np.linalg.cholesky(city.factor_covariance)
    errors[: len(root)] += root @ shocks.factors[: len(root)]
    city_errors = errors.astype(np.float32)

    # A precinct has at least what a believed report says, and at most its roll.
    believed = fitted.wrong < 0.5
    least_now = _highest(reports, believed & (reports.hour <= as_of), len(ward))
    least = _highest(reports, believed, len(ward))
    most = np.where(least > fitted.prior.ceiling, np.inf, fitted.prior.ceiling)

    def draw(moment: Moment, logs: Draws, floor: Draws) -> Draws:
        """`logs` arrives holding each precinct's own error."""
        logs += moment.city.astype(np.float32) @ city_errors
        logs += by_mode(moment.ward, ward, ward.max() + 1).astype(np.float32) @ shocks.wards
        logs += _column(moment.log_count)
        counts = np.exp(logs.clip(max=25, out=logs), out=logs)
        return np.maximum(np.minimum(counts, _column(most), out=counts), floor, out=counts)

    own_now = np.linalg.norm(now.own, axis=1)
    early = draw(now, _column(own_now) * shocks.so_far, _column(least_now))
    so_far = at_close = _counts(early, least_now, _column(least_now), most, ward)
    if as_of < hours[-1]:
        along = np.vecdot(now.own, close.own) / own_now
        across = np.sqrt(np.maximum(np.vecdot(close.own, close.own) - along**2, 0))
        floor = np.maximum(early, _column(least), out=early)
        late = draw(close, _column(along) * shocks.so_far + _column(across) * shocks.to_come, floor)
        at_close = _counts(late, np.maximum(so_far.precincts.estimate, least), floor, most, ward)
    return so_far, at_close, _curve(fitted, trends, hours, as_of, so_far, at_close)


def _trends(shocks: Shocks, trend: Trend) -> FloatArray:
    """(replicates, knots). A curve is not linear in its rates, so each is refitted twice."""
    sort_of = np.searchsorted(trend.chance.cumsum()[:-1], shocks.sort_of_day)
    roots, slopes = np.linalg.cholesky(trend.parameter_covariance), slope_of(trend.parameters)
    trends = np.empty((REPLICATES, len(trend.mean)))
    for sort in np.unique(sort_of):
        best, errors = trend.parameters[sort], shocks.day.T[sort_of == sort] @ roots[sort].T
        aim = trend_of(best) + errors @ slopes[sort].T
        for _ in range(2):
            errors -= ((trend_of(best + errors) - aim) @ trend.gain[sort].T).clip(-1, 1)
        trends[sort_of == sort] = trend_of(best + errors)
    return trends


def _highest(reports: Reports, chosen: BoolArray, precincts: int) -> FloatArray:
    highest = np.zeros(precincts)
    np.maximum.at(highest, reports.precinct[chosen], reports.number[chosen])
    return highest


def _column(values: FloatArray) -> Draws:
    return values.astype(np.float32)[:, None]


def _counts(
    draws: Draws, base: FloatArray, base_draws: Draws, most: FloatArray, ward: IntArray
) -> Counts:
    """Point estimates are `base` plus the mean excess over it, scaled to the city's median."""
    wards = sum_rows_by(ward, draws, ward.max() + 1)
    city = wards.sum(axis=0, keepdims=True)
    excess = (draws - base_draws).mean(axis=1).astype(float)
    scale = np.clip((np.median(city) - base.sum()) / max(excess.sum(), 1e-9), 0, 1)
    estimate = np.minimum(base + scale * excess, most)
    return Counts(
        city=_band(estimate.sum(keepdims=True), city),
        wards=_band(sum_by(ward, estimate), wards),
        precincts=_band(estimate, draws),
        ward_replicates=wards.T,
    )


def _band(estimate: FloatArray, draws: Draws | FloatArray) -> Band:
    ranks = (np.array(QUANTILES) * (REPLICATES - 1)).round().astype(int)
    quantiles = np.sort(draws, axis=1)[:, ranks].T.astype(float)
    quantiles[0], quantiles[-1] = (
        np.minimum(quantiles[0], estimate),
        np.maximum(quantiles[-1], estimate),
    )
    return Band(estimate, quantiles)


def _curve(
    fitted: Posterior,
    trends: FloatArray,
    hours: FloatArray,
    as_of: float,
    so_far: Counts,
    at_close: Counts,
) -> Band:
    """Each replicate's trend, stretched through its own counts now and at closing."""
    between_knots = interpolation(fitted.knots, hours)
    now = int(np.abs(hours - as_of).argmin())

    def stretch(trend: FloatArray, early: FloatArray, late: FloatArray) -> FloatArray:
        cast = between_knots @ np.exp(trend).T
        ahead = (cast - cast[now]).clip(0) / np.maximum(cast[-1] - cast[now], 1e-12)
        curve: FloatArray = early * np.minimum(cast / cast[now], 1) + (late - early) * ahead
        curve[-1] = late
        return np.minimum(curve, late)

    best = fitted.city.trend.mean[None]
    estimate = stretch(best, so_far.city.estimate, at_close.city.estimate)[:, 0]
    totals = (counts.ward_replicates.sum(axis=1) for counts in (so_far, at_close))
    return _band(estimate, stretch(trends, *totals))
