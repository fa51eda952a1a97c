"""The EM fit. With weights and variances held, the fit is linear; each pass then revises them."""

from dataclasses import replace

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Reports
from model.standard import noise, outliers, scales
from model.standard.day import Day
from model.standard.effects import Effects, by_mode, eliminate
from model.standard.posterior import (
    TIMING_MODES,
    City,
    Posterior,
    Residuals,
    read_curve,
    timing_columns,
)
from model.standard.prior import Prior
from model.standard.scales import Scales
from model.standard.trend import Evidence, smooth, steady

MOST_PASSES = 8
_SETTLED = 0.001  # the largest change in the log trend at which to stop
_PASSES_BEFORE_RESCALING = 2  # typos would otherwise pass for a wild day
_DAMPING = 0.3  # two reports that contradict each other would otherwise take turns
# Standard deviations of the timing modes: by precinct, by ward, and per unit of a trait.
_OWN_TIMING_SD = np.array([0.12, 0.08, 0.06])
_WARD_TIMING_SD = np.array([0.1, 0.06, 0.03])
_TRAIT_TIMING_SD = 0.05
_FIRST_GUESS_DOUBT = 0.4**2


def fit_reports(prior: Prior, day: Day, reports: Reports) -> Posterior:
    reported, slot = np.unique(reports.precinct, return_inverse=True)
    # A reporter is one of those counted: number - 1/2 has the right mean on the log scale.
    logs = np.log(np.maximum(reports.number, 1) - 0.5) - prior.log_share[reports.precinct]
    factors = np.hstack(prior.factors)
    sizes = [f.shape[1] for f in prior.factors] + [TIMING_MODES * prior.traits.shape[1]]
    family = np.repeat(np.arange(len(sizes)), sizes)
    usual_ward = np.append(prior.ward_variance, _WARD_TIMING_SD**2)

    table = np.empty((len(reports), len(family) + len(day.knots) + 1))
    table[:, : factors.shape[1]] = factors[reports.precinct]
    parameters = _first_guess(day, reports.hour, logs)
    ones = np.ones(noise.MODES)
    scale = Scales(
        np.ones(len(parameters)), np.ones(len(family)), ones, ones, np.ones(len(reported)), 1.0
    )
    doubt = np.full(len(reports), _FIRST_GUESS_DOUBT)
    wrong_share = outliers.USUAL_WRONG_SHARE

    for done in range(MOST_PASSES):
        trend = day.trend(parameters)
        final = np.exp(trend[-1] + prior.log_share)
        share, rate, interpolation = read_curve(day, trend, reports.hour)
        modes = noise.modes(share)
        timing = _TRAIT_TIMING_SD * timing_columns(prior.traits[reports.precinct], modes)
        departure = logs - trend[-1] - np.log(share)
        table[:, factors.shape[1] :] = np.column_stack([timing, interpolation, departure])
        variance = scale.noise * noise.report_variance(share, rate, final[reports.precinct])
        if done == 0:
            _, pull = outliers.judge(departure, doubt, variance, reports.vouched, wrong_share)
        weight = outliers.weight(pull, doubt, variance)

        usual_own = np.column_stack(
            [
                prior.own_variance,
                _OWN_TIMING_SD**2 + noise.counting_variance_per_mode(final)[:, None],
            ]
        )
        own = usual_own * scale.own
        own[reported, 0] *= scale.precinct
        wards = np.tile(usual_ward * scale.ward, (prior.ward.max() + 1, 1))
        effects = eliminate(table, modes, weight, slot, prior.ward[reported], own[reported], wards)
        city = _fit_city(day, parameters, effects.information, weight @ interpolation, scale)
        residuals = _leave_one_out(table, modes, weight, slot, effects, city)

        wrong, new_pull = outliers.judge(
            residuals.left_out, residuals.doubt, variance, reports.vouched, wrong_share
        )
        parameters, doubt, wrong_share = (
            city.parameters,
            residuals.doubt,
            outliers.share_wrong(wrong),
        )
        pull = new_pull if done == 0 else _DAMPING * pull + (1 - _DAMPING) * new_pull
        if done >= _PASSES_BEFORE_RESCALING:
            if (
                done > _PASSES_BEFORE_RESCALING
                and np.abs(day.trend(parameters) - trend)[3:].max() < _SETTLED
            ):
                break
            coefficients = np.append(-city.mean, 1)
            k = len(family)
            ward_mean = effects.wards.response @ coefficients
            ward_var = np.diagonal(effects.wards.covariance, axis1=1, axis2=2) + (
                (effects.wards.response[..., :-1] @ city.root) ** 2
            ).sum(axis=2)
            own_mean = effects.response() @ coefficients - ward_mean[effects.ward]
            own_det = (
                1 - np.diagonal(effects.precincts.covariance, axis1=1, axis2=2) / own[reported]
            )
            own_sq = own_mean**2 / own[reported]
            lev = 1 / (1 + weight * residuals.doubt)
            scale = Scales(
                day=scales.rescale_families(
                    parameters,
                    (city.parameter_root**2).sum(axis=1),
                    scale.day,
                    day.family,
                    scales.DAY_WORTH,
                ),
                factors=scales.rescale_families(
                    city.mean[:k],
                    (city.root[:k] ** 2).sum(axis=1),
                    scale.factors,
                    family,
                    scales.FACTOR_WORTH,
                ),
                ward=scales.rescale(
                    (ward_mean**2).sum(axis=0) / usual_ward,
                    (1 - ward_var / wards).sum(axis=0),
                    scales.WARD_WORTH,
                ),
                own=scales.rescale(
                    own_sq.sum(axis=0) * scale.own, own_det.sum(axis=0), scales.OWN_WORTH
                ),
                precinct=scales.rescale(
                    own_sq[:, 0] * scale.precinct, own_det[:, 0], scales.PRECINCT_WORTH
                ),
                noise=float(
                    scales.rescale(
                        (weight * (lev * residuals.left_out) ** 2).sum() * scale.noise,
                        (lev * (1 - wrong)).sum(),
                        scales.NOISE_WORTH,
                    )
                ),
            )
    global LAST
    LAST = scale, done, wrong_share
    prior = replace(prior, traits=_TRAIT_TIMING_SD * prior.traits)
    return Posterior(
        prior,
        day,
        factors,
        city,
        reported,
        effects,
        own,
        residuals,
        variance,
        weight,
        wrong,
        scale.noise,
    )


def _first_guess(day: Day, hours: FloatArray, logs: FloatArray) -> FloatArray:
    """The prior's day, at the level of the median report."""
    parameters = np.zeros(len(day.family))
    share, _, _ = read_curve(day, day.trend(parameters), hours)
    parameters[0] = (np.median(logs - np.log(share)) - day.log_count) / day.log_count_sd
    return parameters


def _fit_city(
    day: Day, start: FloatArray, information: FloatArray, knot_weight: FloatArray, scale: Scales
) -> City:
    """Integrate out the factors, fit the trend, and return to the factors given the trend."""
    count = len(scale.factors)
    covariance = np.linalg.inv(information[:count, :count] + np.diag(1 / scale.factors))
    response = covariance @ information[:count, count:]
    rest = information[count:-1, count:] - information[count:-1, :count] @ response
    evidence = smooth(day.knots, knot_weight, Evidence(rest[:, :-1], rest[:, -1]))
    parameters, parameter_covariance = steady(day, start, scale.day, evidence)

    departure, slope = day.trend(parameters) - day.trend(start), day.slope(parameters)
    parameter_root = np.linalg.cholesky(parameter_covariance)
    trend_root = slope @ parameter_root
    root = np.block(
        [
            [-response[:, :-1] @ trend_root, np.linalg.cholesky(covariance)],
            [trend_root, np.zeros((len(day.knots), count))],
        ]
    )
    mean = np.append(response @ np.append(-departure, 1), departure)
    gain = parameter_covariance @ slope.T @ evidence.precision
    return City(parameters, parameter_root, gain, mean, root)


def _leave_one_out(
    table: FloatArray,
    modes: FloatArray,
    weight: FloatArray,
    slot: IntArray,
    effects: Effects,
    city: City,
) -> Residuals:
    response = effects.response()
    rest = table - by_mode(modes, slot, len(response)) @ response.reshape(-1, table.shape[1])
    shocks = rest[:, :-1] @ city.root
    variance = np.einsum("rs,rs->r", shocks, shocks)
    variance += np.einsum("rm,rmk,rk->r", modes, effects.covariance()[slot], modes)
    unfitted = np.maximum(1 - weight * variance, 1e-6)
    return Residuals(rest @ np.append(-city.mean, 1) / unfitted, variance / unfitted, modes, shocks)
