"""The prior of the city's curve: a final count, and a log rate of voting in each step of the day.

Any rates give a curve that never falls, and those not yet seen carry it on to closing. The prior
is a mixture over sorts of day, each multivariate normal, and the reports choose among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray
from model.inputs import PastDay, Place

STEPS = 26
# Standard deviations of the log rate about a sort of day. Times are shares of the polling day.
_TILT_SD = 0.3  # a heavy morning with a light evening, or the reverse, at the day's two ends
_MORNING_SD, _LAST_HOUR_SD = 0.3, 0.4
_DRIFT_SD, _DRIFT_REACH = 0.1, 0.12
_STEP_SD, _QUEUE_SD = 0.1, 0.7
# Voters trade morning for evening, and leave the middle of the day much the same share.
_MIDDAY, _MIDDAY_SHARE_SD = (0.23, 0.62), 0.08
# The sorts of day other than the expected one.
_OTHER_TYPICAL_CHANCE, _STRANGE_CHANCE, _STORM_CHANCE = 0.15, 0.05, 0.12
_STRANGE_SD, _STRANGE_REACH, _STRANGE_TIMES_WIDER = 1.2, 0.25, 1.5
_STORM_STEPS, _STORM_LOG_RATE, _STORM_SD = (2, 3, 4, 6), -1.1, 0.4
_LEAST_RATE = 0.02  # against an even day

# Of the opening queue and each step.
_THROUGH = np.append(0, (np.arange(STEPS) + 0.5) / STEPS)

# Groups of days that resemble each other, the commonest first.
Typical = Sequence[Sequence[PastDay]]


@dataclass(frozen=True, eq=False)
class Days:
    """A row per sort of day. Parameters are the log final count, then `log_votes`."""

    knots: FloatArray  # hours, from opening to closing
    chance: FloatArray
    mean: FloatArray
    precision: FloatArray


def days_prior(place: Place, typical: Typical, log_count: float, sd: float) -> Days:
    """The expected day is like the place's own, or else like the first of `typical`."""
    knots = np.linspace(place.opens, place.closes, STEPS + 1)
    own = [day for day in place.past_days if _is_informative(day)]
    alike = [_like(days, knots) for days in (own, *typical) if days]
    (expected, spread), *others = alike or [_strange_day()]

    sorts = [(_STRANGE_CHANCE, *_strange_day())]
    sorts += [(_OTHER_TYPICAL_CHANCE / len(others), *other) for other in others]
    for steps in _STORM_STEPS:
        stormy = np.arange(STEPS + 1) > STEPS - steps
        wider = spread + _STORM_SD**2 * np.outer(stormy, stormy)
        sorts += [(_STORM_CHANCE / len(_STORM_STEPS), expected + _STORM_LOG_RATE * stormy, wider)]
    sorts += [(1 - sum(chance for chance, _, _ in sorts), expected, spread)]

    chance, mean, covariance = (np.array(column) for column in zip(*sorts, strict=True))
    precision = np.pad(np.linalg.inv(covariance), ((0, 0), (1, 0), (1, 0)))
    precision[:, 0, 0] = 1 / sd**2
    return Days(knots, chance, np.insert(mean, 0, log_count, axis=1), precision)


def _like(days: Sequence[PastDay], knots: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The mean and covariance of another day like these."""
    logs = np.array([log_votes(day, knots) for day in days])
    votes, apart = np.exp(logs).mean(axis=0), logs - logs.mean(axis=0)
    covariance = _usual_covariance() + apart.T @ apart / len(days)

    midday = votes * (np.digitize(_THROUGH, _MIDDAY) == 1)
    slope = midday / midday.sum() - votes  # of the log of midday's share
    along = covariance @ slope
    covariance -= np.outer(along, along) / (slope @ along + _MIDDAY_SHARE_SD**2)
    return np.log(votes), covariance


def _strange_day() -> tuple[FloatArray, FloatArray]:
    """Any smooth day, about an even one."""
    smooth = _STRANGE_SD**2 * _bump(_THROUGH[:, None] - _THROUGH, _STRANGE_REACH)
    even = np.append(0.1, np.ones(STEPS)) / STEPS
    return np.log(even), smooth + _STRANGE_TIMES_WIDER**2 * _usual_covariance()


def _usual_covariance() -> FloatArray:
    factors = np.array(
        [
            _TILT_SD * (2 * _THROUGH - 1),
            _MORNING_SD * _bump(_THROUGH, 0.2),
            _LAST_HOUR_SD * _bump(_THROUGH - 1, 0.08),
        ]
    )
    drift = _DRIFT_SD**2 * _bump(_THROUGH[:, None] - _THROUGH, _DRIFT_REACH)
    covariance: FloatArray = factors.T @ factors + drift
    return covariance + np.diag([_QUEUE_SD**2] + [_STEP_SD**2] * STEPS)


def loosest_covariance(days: Days, parameters: FloatArray) -> FloatArray:
    """The prior covariance of the trend on a strange day, which is the first sort."""
    slope = slope_of(parameters[:1])[0]
    covariance: FloatArray = slope @ np.linalg.solve(days.precision[0], slope.T)
    return covariance


def trend_of(parameters: FloatArray) -> FloatArray:
    """The log of the city's count at each knot, for each row of parameters."""
    cast = _votes(parameters).cumsum(axis=-1)
    trend: FloatArray = parameters[..., :1] + np.log(cast / cast[..., -1:])
    return trend


def slope_of(parameters: FloatArray) -> FloatArray:
    """The derivative of `trend_of`: (rows, knots, parameters)."""
    votes = _votes(parameters)
    parts = np.tril(votes[:, None, :] / votes.cumsum(axis=1)[:, :, None])
    slope: FloatArray = np.insert(parts - parts[:, -1:], 0, 1, axis=2)
    return slope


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


def _votes(parameters: FloatArray) -> FloatArray:
    votes: FloatArray = np.exp(parameters[..., 1:].clip(-30, 30))
    return votes


def _bump(offset: FloatArray, width: float) -> FloatArray:
    return np.exp(-((offset / width) ** 2) / 2)
