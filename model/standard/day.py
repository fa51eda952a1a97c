"""The prior of the city's curve: a final count, and a log rate of voting in each step of the day.

Any rates give a curve that never falls, and those not yet seen carry it on to closing. The prior
is a mixture over sorts of day, each multivariate normal, and the reports choose among them.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray
from model.inputs import PastDay, Place

STEPS = 26
# Standard deviations of the log rate about a sort of day.
_TILT_SD = 0.3  # a heavy morning with a light evening, or the reverse, at the day's two ends
_MORNING_SD, _MIDDAY_SD, _EVENING_SD = 0.2, 0.08, 0.15
_DRIFT_SD, _DRIFT_HOURS = 0.1, 1.5
_STEP_SD, _QUEUE_SD = 0.1, 0.7
# Chances of the sorts of day other than the expected one.
_OTHER_TYPICAL_CHANCE, _STRANGE_CHANCE, _STORM_CHANCE = 0.1, 0.05, 0.15
_STRANGE_TIMES_WIDER = 3.0
_STORM_STEPS, _STORM_LOG_RATE, _STORM_SD = (2, 3, 4, 6), -1.1, 0.4
_TYPICAL_DAY_WORTH = 0.2  # against one of the place's own days
_LEAST_RATE = 0.02  # against an even day


@dataclass(frozen=True, eq=False)
class Days:
    """A row per sort of day. Parameters are the log final count, then `log_votes`."""

    knots: FloatArray  # hours, from opening to closing
    chance: FloatArray
    mean: FloatArray
    precision: FloatArray


def days_prior(place: Place, typical: tuple[PastDay, ...], log_count: float, sd: float) -> Days:
    """The expected day is the mean of the place's own, or else the first of `typical`."""
    knots = np.linspace(place.opens, place.closes, STEPS + 1)
    own = [log_votes(day, knots) for day in place.past_days if _is_informative(day)]
    first, *others = (log_votes(day, knots) for day in typical)
    expected = np.average([first, *own], axis=0, weights=[_TYPICAL_DAY_WORTH] + [1.0] * len(own))

    spread = _rate_covariance(knots)
    strange = _STRANGE_TIMES_WIDER**2 * spread
    sorts = [(_STRANGE_CHANCE, np.append(expected[0], np.full(STEPS, -np.log(STEPS))), strange)]
    sorts += [(_OTHER_TYPICAL_CHANCE, other, spread) for other in ([] if own else others)]
    for steps in _STORM_STEPS:
        stormy = np.arange(STEPS + 1) > STEPS - steps
        wider = spread + _STORM_SD**2 * np.outer(stormy, stormy)
        sorts += [(_STORM_CHANCE / len(_STORM_STEPS), expected + _STORM_LOG_RATE * stormy, wider)]
    sorts += [(1 - sum(chance for chance, _, _ in sorts), expected, spread)]

    chance, mean, covariance = (np.array(column) for column in zip(*sorts, strict=True))
    precision = np.pad(np.linalg.inv(covariance), ((0, 0), (1, 0), (1, 0)))
    precision[:, 0, 0] = 1 / sd**2
    return Days(knots, chance, np.insert(mean, 0, log_count, axis=1), precision)


def trend_of(parameters: FloatArray) -> FloatArray:
    """The log of the city's count at each knot, for each row of parameters."""
    cast = _votes(parameters).cumsum(axis=-1)
    return parameters[..., :1] + np.log(cast / cast[..., -1:])


def slope_of(parameters: FloatArray) -> FloatArray:
    """The derivative of `trend_of`: (rows, knots, parameters)."""
    votes = _votes(parameters)
    parts = np.tril(votes[:, None, :] / votes.cumsum(axis=1)[:, :, None])
    return np.insert(parts - parts[:, -1:], 0, 1, axis=2)


def interpolation(knots: FloatArray, hours: FloatArray) -> FloatArray:
    """Weights, (hours, knots), that join the knots with straight lines."""
    weights: FloatArray = 1 - np.abs(hours[:, None] - knots) / (knots[1] - knots[0])
    return weights.clip(0)


def log_votes(day: PastDay, knots: FloatArray) -> FloatArray:
    """A past day's log share in the opening queue and in each step, by the clock.

    Hours that it does not cover take the rate of the nearest that it does.
    """
    hour, share = day.hour, day.share
    if hour[0] > knots[0] and share[0] > 0.02:
        hour, share = np.append(knots[0], hour), np.append(0, share)
    if hour[-1] < knots[-1] and share[-1] < 0.98:
        hour, share = np.append(hour, knots[-1]), np.append(share, 1)
    queue, rates = min(share[0], 0.02), np.diff(share) / np.diff(hour).clip(1e-6)
    hour = np.concatenate([[hour[0] - 48], hour, [hour[-1] + 48]])
    share = np.concatenate([[share[0] - 48 * rates[0]], share, [share[-1] + 48 * rates[-1]]])
    votes = np.append(queue, np.diff(np.interp(knots, hour, share))).clip(_LEAST_RATE / STEPS)
    logs: FloatArray = np.log(votes / votes.sum())
    return logs


def _is_informative(day: PastDay) -> bool:
    return len(day.hour) > 1 and bool(((day.share > 0.02) & (day.share < 0.98)).any())


def _rate_covariance(knots: FloatArray) -> FloatArray:
    middles = np.append(knots[0], (knots[1:] + knots[:-1]) / 2)
    through = (middles - knots[0]) / (knots[-1] - knots[0])
    factors = np.array(
        [
            _TILT_SD * (2 * through - 1),
            _MORNING_SD * _bump(through, 0.2),
            _MIDDAY_SD * _bump(through - 0.45, 0.2),
            _EVENING_SD * _bump(through - 1, 0.2),
        ]
    )
    drift = _DRIFT_SD**2 * _bump(middles[:, None] - middles, _DRIFT_HOURS)
    covariance: FloatArray = factors.T @ factors + drift
    return covariance + np.diag([_QUEUE_SD**2] + [_STEP_SD**2] * STEPS)


def _votes(parameters: FloatArray) -> FloatArray:
    return np.exp(parameters[..., 1:].clip(-30, 30))


def _bump(offset: FloatArray, width: float) -> FloatArray:
    return np.exp(-((offset / width) ** 2) / 2)
