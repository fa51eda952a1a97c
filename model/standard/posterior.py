"""The fitted model, and what it says of every precinct at any one moment.

The errors that the whole city shares are written as loadings on one vector of standard normal
`shocks`: those of the day's parameters first, then those of the factors given the day.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.standard import noise
from model.standard.day import Day
from model.standard.effects import Effects
from model.standard.prior import Prior

TIMING_MODES = 2  # those that depend on a precinct's traits


@dataclass(frozen=True, eq=False)
class City:
    """The posterior of the day's parameters and the factors' coefficients."""

    parameters: FloatArray
    parameter_root: FloatArray  # (parameters, parameters), on the first shocks
    trend_gain: FloatArray  # (parameters, knots): the parameters' answer to a shift in the trend
    # The table's coefficients: the factors, then the trend's departure from where the table has it.
    mean: FloatArray
    root: FloatArray  # (coefficients, shocks)


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each report against all the others, on the log scale."""

    left_out: FloatArray
    doubt: FloatArray  # the variance of what the others imply
    modes: FloatArray
    shocks: FloatArray  # (reports, shocks): the shared error of its fitted value


@dataclass(frozen=True, eq=False)
class Moment:
    """Every precinct's log count at one hour, and the three independent sources of its error."""

    hour: float
    interpolation: FloatArray  # (knots,)
    log_count: FloatArray
    shared: FloatArray  # (precincts, shocks)
    ward: FloatArray  # (precincts, modes), on standard normals of its ward
    own: FloatArray  # (precincts, modes + 1), on standard normals of its own
    report_variance: FloatArray  # of a report sent from it at this hour


@dataclass(frozen=True, eq=False)
class Posterior:
    prior: Prior
    day: Day
    factors: FloatArray  # (precincts, factors)
    city: City
    reported: IntArray  # the precincts that `effects` covers
    effects: Effects
    own_variance: FloatArray  # (precincts, modes), before any report
    residuals: Residuals
    noise: FloatArray  # by report, as are the next two
    weight: FloatArray
    wrong: FloatArray
    noise_scale: float

    def at(self, hour: float) -> Moment:
        prior, city, effects, reported = self.prior, self.city, self.effects, self.reported
        trend = self.day.trend(city.parameters)
        share, rate, interpolation = read_curve(self.day, trend, np.array([hour]))
        modes = noise.modes(share)
        count, knots = len(prior.ward), len(trend)

        # An unreported precinct inherits its ward's effect whole, and keeps its own prior.
        inherited = np.repeat(modes, count, axis=0)
        inherited[reported] = modes[0] @ effects.inherited
        response = (modes[0] @ effects.wards.response)[prior.ward]
        response[reported] = modes[0] @ effects.response()
        own = modes * np.sqrt(self.own_variance)
        own[reported] = modes[0] @ np.linalg.cholesky(effects.precincts.covariance)
        ward_root = np.linalg.cholesky(effects.wards.covariance)[prior.ward]

        columns = np.hstack([self.factors, timing_columns(prior.traits, modes)])
        columns = np.hstack([columns, np.zeros((count, knots))]) - response[:, :-1]
        level = trend[-1] + prior.log_share
        log_count = level + np.log(share) + response[:, -1] + columns @ city.mean
        columns[:, -knots:] += interpolation
        leftover = noise.leftover_counting_variance(share, np.exp(level))
        return Moment(
            hour=hour,
            interpolation=interpolation[0],
            log_count=log_count,
            shared=columns @ city.root,
            ward=np.einsum("pm,pmk->pk", inherited, ward_root),
            own=np.column_stack([own, np.sqrt(leftover)]),
            report_variance=self.noise_scale * noise.report_variance(share, rate, np.exp(level)),
        )


def read_curve(
    day: Day, trend: FloatArray, hours: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The share cast by each hour, its growth per hour, and d log(count) / d trend."""
    at_knots = np.exp(trend - trend[-1])
    parts = day.interpolation(hours) * at_knots
    share = parts.sum(axis=1)
    rate = np.interp(hours, day.knots, np.gradient(at_knots, day.knots))
    return share, rate, parts / share[:, None]


def timing_columns(traits: FloatArray, modes: FloatArray) -> FloatArray:
    """Precincts of one sort keep the same hours: each trait times each of the timing modes."""
    return np.hstack([traits * modes[:, [mode]] for mode in range(1, 1 + TIMING_MODES)])
