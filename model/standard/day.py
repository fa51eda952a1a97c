"""The prior of the city's curve: a final count, and a log rate of voting in each step of the day.

Any rates give a curve that never falls, and those not yet seen carry it on to closing.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import PastDay, Place
from model.standard import typical_days

STEPS = 26
# Standard deviations of the log rate.
_TILT_SD = 0.35  # a heavy morning with a light evening, or the reverse, at the day's two ends
_MORNING_SD, _MIDDAY_SD, _EVENING_SD = 0.25, 0.1, 0.25
_DRIFT_SD, _DRIFT_HOURS = 0.12, 1.5
_STEP_SD = 0.12
_QUEUE_SD = 0.7
_TYPICAL_DAY_WORTH = 0.3  # against one of the place's own days
_LEAST_RATE = 0.02  # against an even day


@dataclass(frozen=True, eq=False)
class Day:
    """The curve as a function of standard normal parameters, of which the first is the level."""

    knots: FloatArray  # hours, from opening to closing
    log_count: float
    log_count_sd: float
    log_votes: FloatArray  # the queue at opening, then each step
    loadings: FloatArray  # (knots, parameters - 1)
    family: IntArray  # by parameter: those that the day's reports rescale together

    def trend(self, parameters: FloatArray) -> FloatArray:
        """The log of the city's count at each knot; parameters may be a row per replicate."""
        cast = self._votes(parameters).cumsum(axis=-1)
        level = self.log_count + self.log_count_sd * parameters[..., :1]
        trend: FloatArray = level + np.log(cast / cast[..., -1:])
        return trend

    def slope(self, parameters: FloatArray) -> FloatArray:
        """The derivative of `trend`, (knots, parameters)."""
        votes = self._votes(parameters)[:, None]
        so_far = (votes * self.loadings).cumsum(axis=0) / votes.cumsum(axis=0)
        return np.column_stack([np.full(len(votes), self.log_count_sd), so_far - so_far[-1]])

    def interpolation(self, hours: FloatArray) -> FloatArray:
        """Weights, (hours, knots), that join the knots with straight lines."""
        step = self.knots[1] - self.knots[0]
        return np.maximum(1 - np.abs(hours[:, None] - self.knots) / step, 0)

    def _votes(self, parameters: FloatArray) -> FloatArray:
        log_votes = self.log_votes + parameters[..., 1:] @ self.loadings.T
        return np.exp(log_votes.clip(-20, 20))


def day_prior(place: Place, log_count: float, log_count_sd: float) -> Day:
    knots = np.linspace(place.opens, place.closes, STEPS + 1)
    own = [log_votes(day, knots) for day in place.past_days if _is_informative(day)]
    typical = log_votes(typical_days.WORKING_DAY, knots)
    mean = np.average([typical, *own], axis=0, weights=[_TYPICAL_DAY_WORTH] + [1.0] * len(own))

    middles = np.append(knots[0], (knots[1:] + knots[:-1]) / 2)
    through = (middles - place.opens) / (place.closes - place.opens)
    broad = [
        _TILT_SD * (2 * through - 1),
        _MORNING_SD * _bump(through, 0.0, 0.2),
        _MIDDAY_SD * _bump(through, 0.45, 0.2),
        _EVENING_SD * _bump(through, 1.0, 0.2),
    ]
    values, vectors = np.linalg.eigh(_bump(middles[:, None], middles, _DRIFT_HOURS))
    drift = _DRIFT_SD * vectors[:, -10:] * np.sqrt(values[-10:].clip(0))
    steps = np.diag([_QUEUE_SD] + [_STEP_SD] * STEPS)
    sizes = [1, len(broad), drift.shape[1], *[1] * len(steps)]
    family = np.repeat(np.arange(len(sizes)), sizes)
    return Day(
        knots, log_count, log_count_sd, mean, np.column_stack([*broad, drift, steps]), family
    )


def log_votes(day: PastDay, knots: FloatArray) -> FloatArray:
    """A past day's log share in the opening queue and in each step, by the clock.

    Hours that it does not cover take the rate of the nearest that it does.
    """
    hour, share = day.hour, day.share
    queue = share[0] if hour[0] <= knots[0] or share[0] < 0.02 else 0.0
    if share[0] > queue:
        hour, share = np.append(knots[0], hour), np.append(0, share)
    if share[-1] < 0.999 and hour[-1] < knots[-1]:
        hour, share = np.append(hour, knots[-1]), np.append(share, 1)
    rates = np.diff(share) / np.diff(hour).clip(1e-6)
    hour = np.concatenate([[hour[0] - 48], hour, [hour[-1] + 48]])
    share = np.concatenate([[share[0] - 48 * rates[0]], share, [share[-1] + 48 * rates[-1]]])
    votes = np.append(queue, np.diff(np.interp(knots, hour, share)))
    logs: FloatArray = np.log(np.maximum(votes, _LEAST_RATE / STEPS))
    return logs


def _is_informative(day: PastDay) -> bool:
    return bool(((day.share > 0.02) & (day.share < 0.98)).any())


def _bump(x: FloatArray, centre: FloatArray | float, width: float) -> FloatArray:
    return np.exp(-(((x - centre) / width) ** 2) / 2)
