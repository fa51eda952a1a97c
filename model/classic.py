"""The published method of Philadelphia's Turnout Tracker, kept as the baseline.

    log number = alpha(hour) + beta[precinct] + noise,    beta ~ MVN(mu, Sigma) from history

EM alternates the posterior mean of beta with a loess for alpha. Intervals come from resampling
the reports. It makes no forecast.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from statsmodels.nonparametric.smoothers_lowess import lowess

from model.arrays import FloatArray, IntArray
from model.fit import QUANTILES, Band, Counts, Fit, Refit, ReportChecks, curve_hours
from model.inputs import Place, Reports

NOISE = 0.1
FACTORS = 3
RESAMPLES = 40
SPREAD_WITHOUT_HISTORY = 0.25  # of beta, where fewer than two elections leave no residuals
FEWEST_TO_REWEIGHT = 200  # with fewer reports, lowess's robust passes never settle
TOLERANCE = 1e-4
MOST_STEPS = 50
MISTAKE_RATE, MISTAKE_SPREAD = 0.03, 1.5  # for the checks only


@dataclass(frozen=True, eq=False)
class Prior:
    """Sigma is loadings @ loadings.T + diag(own)."""

    mu: FloatArray
    loadings: FloatArray
    own: FloatArray


def prepare(place: Place) -> Refit:
    return partial(_refit, place, prior_from_history(place))


def prior_from_history(place: Place) -> Prior:
    counts = place.past.turnout if np.isfinite(place.past.turnout).any() else place.registered
    logs = np.ma.masked_invalid(np.log1p(counts.reshape(place.precinct_count, -1)))
    centred = logs - logs.mean(axis=0)
    mu = centred.mean(axis=1).filled(0)
    residuals = (centred - mu[:, None]).filled(0)
    elections = logs.count(axis=1)
    residuals /= np.sqrt(np.maximum(elections - 1, 1))[:, None]
    vectors, values, _ = np.linalg.svd(residuals, full_matrices=False)
    loadings = vectors * values
    remaining = (loadings[:, FACTORS:] ** 2).sum(axis=1)
    own = np.where(elections > 1, remaining, SPREAD_WITHOUT_HISTORY**2)
    return Prior(mu, loadings[:, :FACTORS], own)


class Posterior:
    """The normal posterior of beta given a report from each of `precinct`, by Woodbury."""

    def __init__(self, prior: Prior, precinct: IntArray) -> None:
        self.prior, self.precinct = prior, precinct
        precision = np.bincount(precinct, minlength=len(prior.mu)) / NOISE**2
        kept = 1 / (1 + prior.own * precision)
        self.own, self.loadings = prior.own * kept, prior.loadings * kept[:, None]
        information = (self.loadings.T * precision) @ prior.loadings
        self.spread = self.loadings @ np.linalg.inv(np.eye(len(information)) + information)

    def covariance_times(self, vector: FloatArray) -> FloatArray:
        return self.own * vector + self.spread @ (vector @ self.loadings)

    def variance(self) -> FloatArray:
        shared: FloatArray = (self.spread * self.loadings).sum(axis=1)
        return self.own + shared

    def mean(self, detrended: FloatArray) -> FloatArray:
        mu = self.prior.mu
        surprise = np.bincount(self.precinct, detrended - mu[self.precinct], len(mu))
        return mu + self.covariance_times(surprise / NOISE**2)


def loess(hour: FloatArray, values: FloatArray) -> FloatArray:
    """Smooth at each of the sorted hours, less as reports grow."""
    span = float(np.clip(4 / np.sqrt(len(hour)), 0.15, 1))
    reweightings = 3 if len(hour) >= FEWEST_TO_REWEIGHT else 0
    with np.errstate(invalid="ignore"):
        smooth = lowess(values, hour, span, reweightings, delta=0.15, is_sorted=True)[:, 1]
    # Where a whole span of reports shares one time, lowess gives the first of them, not their mean.
    _, moment, tied = np.unique(hour, return_inverse=True, return_counts=True)
    means = np.bincount(moment, values) / tied
    return np.where((tied >= span * len(hour) - 1)[moment], means[moment], smooth)


def fit_em(
    prior: Prior, precinct: IntArray, hour: FloatArray, log_number: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Alpha at each report, and beta.

    Plain alternation takes hundreds of steps, so each step mixes the earlier ones (Anderson).
    """
    posterior = Posterior(prior, precinct)
    alpha = loess(hour, log_number - prior.mu[precinct])
    steps, changes = [], []
    for _ in range(MOST_STEPS):
        beta = posterior.mean(log_number - alpha)
        steps.append(loess(hour, log_number - beta[precinct]))
        changes.append(steps[-1] - alpha)
        if np.abs(changes[-1]).max() < TOLERANCE:
            break
        mix = np.linalg.lstsq(np.diff(changes, axis=0).T, changes[-1], rcond=1e-9)[0]
        alpha = steps[-1] - mix @ np.diff(steps, axis=0)
    return steps[-1], beta


def _refit(place: Place, prior: Prior, reports: Reports, as_of: float) -> Fit:
    order = np.lexsort((reports.number, reports.precinct, reports.hour))
    precinct, hour = reports.precinct[order], reports.hour[order]
    log_number = np.log(reports.number[order])
    hours = curve_hours(place.opens, place.closes, as_of)
    hours = hours[hours <= as_of]

    # Row 0 is the reports as they are, and the others are resamples.
    drawn = np.random.default_rng(0).integers(len(reports), size=(RESAMPLES, len(reports)))
    samples = [np.arange(len(reports)), *np.sort(drawn)]
    fits = [fit_em(prior, precinct[rows], hour[rows], log_number[rows]) for rows in samples]
    sizes = np.exp([beta for _, beta in fits])
    trends = np.array(
        [_trend(hours, hour[rows], alpha) for rows, (alpha, _) in zip(samples, fits, strict=True)]
    )
    precincts = trends[:, -1:] * sizes
    wards = np.array([np.bincount(place.ward, counts) for counts in precincts], np.float64)
    curves = trends * sizes.sum(axis=1, keepdims=True)
    so_far = Counts(_band(curves[:, -1:]), _band(wards), _band(precincts), wards[1:])

    alpha, beta = fits[0]
    residual = np.empty(len(reports))
    residual[order] = log_number - alpha - beta[precinct]
    checks = _checks(Posterior(prior, reports.precinct), reports, residual, precincts[0])
    return Fit(so_far, so_far if as_of >= place.closes else None, hours, _band(curves), checks)


def _trend(hours: FloatArray, hour: FloatArray, alpha: FloatArray) -> FloatArray:
    """exp(alpha) at `hours`: zero at opening, level after the last report, and never falling."""
    trend = np.interp(hours, hour, np.exp(alpha))
    trend[0] = 0
    return np.minimum.accumulate(trend[::-1])[::-1]


def _band(fits: FloatArray) -> Band:
    """Resamples can all fall on one side of the estimate, so stretch the intervals to hold it."""
    quantiles = np.quantile(fits[1:], QUANTILES, axis=0)
    quantiles[0], quantiles[-1] = np.fmin(quantiles[0], fits[0]), np.fmax(quantiles[-1], fits[0])
    return Band(fits[0], quantiles)


def _checks(
    posterior: Posterior, reports: Reports, residual: FloatArray, counts: FloatArray
) -> ReportChecks:
    """Leave each report out of beta, with the trend held, and judge it among those near in time."""
    leverage = posterior.variance()[reports.precinct] / NOISE**2
    left_out = residual / (1 - leverage)
    periods = np.array_split(np.argsort(reports.hour, kind="stable"), 1 + len(reports) // 60)
    spread = np.empty(len(reports))
    for rows in periods:
        spread[rows] = max(1.48 * np.median(np.abs(left_out[rows])), NOISE)
    spread = np.maximum(spread, NOISE / np.sqrt(1 - leverage))

    def density(scale: FloatArray) -> FloatArray:
        return np.exp(-0.5 * (left_out / scale) ** 2) / scale

    mistake = MISTAKE_RATE * density(np.hypot(spread, MISTAKE_SPREAD))
    wrong = mistake / (mistake + (1 - MISTAKE_RATE) * density(spread))
    expected = reports.number * np.exp(-left_out)
    return ReportChecks(
        wrong=np.where(reports.vouched, 0, wrong),
        low=expected * np.exp(-1.96 * spread),
        high=expected * np.exp(1.96 * spread),
        influence=posterior.covariance_times(counts)[reports.precinct] * left_out / NOISE**2,
    )
