"""Intervals, from a parametric bootstrap of the whole model, unreported precincts included.

With its weights held the fit is linear, so the error of refitting a day drawn from the model is a
known linear map of standard normals, and a replicate is a row of a few matrix products.
"""

import numpy as np
from numpy.typing import NDArray

from model.arrays import BoolArray, FloatArray, IntArray
from model.fit import QUANTILES, Band, Counts
from model.inputs import Reports
from model.standard.day import interpolation, slope_of, trend_of
from model.standard.effects import by_mode, sum_rows_by
from model.standard.posterior import Moment, Posterior
from model.standard.trend import Trend

REPLICATES = 1000
_SEED = 66

Draws = NDArray[np.float32]  # (units, replicates)


def bootstrap(
    fitted: Posterior, reports: Reports, now: Moment, close: Moment, hours: FloatArray, as_of: float
) -> tuple[Counts, Counts, Band]:
    """The counts so far and at closing, and the city's curve at `hours`."""
    prior, city = fitted.prior, fitted.city
    # One seed, and draws in a fixed order: a refit moves only as far as its reports do.
    rng = np.random.default_rng(_SEED)
    trends = _trends(rng, city.trend)
    errors = city.with_trend @ (trends - city.trend.mean).T
    root = np.linalg.cholesky(city.factor_covariance)
    errors[: len(root)] += root @ _normals(rng, len(root))
    city_errors = errors.astype(np.float32)
    ward_shocks = _students(rng, len(prior.ward_variance), now.ward.shape[1], prior.ward_freedom)
    own_shocks = _normals(rng, len(prior.ward))

    def draw(moment: Moment, own_errors: Draws) -> Draws:
        wards = by_mode(moment.ward, prior.ward, prior.ward.max() + 1).astype(np.float32)
        logs = own_errors + moment.city.astype(np.float32) @ city_errors + wards @ ward_shocks
        logs += moment.log_count.astype(np.float32)[:, None]
        counts: Draws = np.exp(logs.clip(max=25, out=logs), out=logs)
        return counts

    believed = fitted.wrong < 0.5
    least_now = _highest(reports, believed & (reports.hour <= as_of), len(prior.ward))
    least = _highest(reports, believed, len(prior.ward))
    most = np.where(least > prior.ceiling, np.inf, prior.ceiling)

    own_now = np.linalg.norm(now.own, axis=1)
    early = _bound(draw(now, _column(own_now) * own_shocks), _column(least_now), _column(most))
    so_far = _counts(early, least_now, _column(least_now), most, prior.ward)
    at_close = so_far
    if as_of < hours[-1]:
        along = (now.own * close.own).sum(axis=1) / own_now
        across = np.sqrt(np.maximum((close.own**2).sum(axis=1) - along**2, 0))
        own = _column(along) * own_shocks + _column(across) * _normals(rng, len(prior.ward))
        late = _bound(draw(close, own), np.maximum(early, _column(least)), _column(most))
        at_close = _counts(
            late,
            np.maximum(so_far.precincts.estimate, least),
            np.maximum(early, _column(least)),
            most,
            prior.ward,
        )
    return so_far, at_close, _curve(fitted, trends, hours, as_of, so_far, at_close)


def _normals(rng: np.random.Generator, rows: int) -> Draws:
    """Antithetic pairs: half the cost, and a steadier median."""
    half = rng.standard_normal((rows, REPLICATES // 2), dtype=np.float32)
    return np.hstack([half, -half])


def _students(rng: np.random.Generator, groups: int, each: int, freedom: float) -> Draws:
    """Student's t, for now and then a ward has a local race that nobody else does."""
    scale = np.sqrt(freedom / rng.chisquare(freedom, (groups, REPLICATES // 2))).astype(np.float32)
    return _normals(rng, groups * each) * np.tile(scale, 2).repeat(each, axis=0)


def _trends(rng: np.random.Generator, trend: Trend) -> FloatArray:
    """(replicates, knots). A curve is not linear in its rates, so each is refitted twice."""
    shocks = _normals(rng, trend.parameters.shape[1]).T
    sort_of = np.searchsorted(
        trend.chance.cumsum()[:-1], (rng.permutation(REPLICATES) + 0.5) / REPLICATES
    )
    roots, slopes = np.linalg.cholesky(trend.parameter_covariance), slope_of(trend.parameters)
    trends = np.empty((REPLICATES, len(trend.mean)))
    for sort in np.unique(sort_of):
        best, errors = trend.parameters[sort], shocks[sort_of == sort] @ roots[sort].T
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


def _bound(counts: Draws, least: Draws, most: Draws) -> Draws:
    return np.maximum(np.minimum(counts, most, out=counts), least, out=counts)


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
        wards=_band(np.bincount(ward, estimate).astype(float), wards),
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
