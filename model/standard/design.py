"""The model's terms for any precincts at any hours, linearized about the current trend."""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.standard import noise
from model.standard.day import interpolation
from model.standard.prior import Prior

TIMING_MODES = 2  # those that depend on a precinct's traits
_TRAIT_TIMING_SD = 0.035


@dataclass(frozen=True, eq=False)
class Design:
    """A row per precinct and hour."""

    # What the city-wide coefficients multiply: the factors, each trait times each timing mode, and
    # the trend's departure at each knot. A last column is left for the reports' own departures.
    table: FloatArray
    modes: FloatArray
    log_count: FloatArray  # when every effect is zero
    leftover_variance: FloatArray  # of the true count
    report_variance: FloatArray


def design(
    prior: Prior, knots: FloatArray, trend: FloatArray, precinct: IntArray, hour: FloatArray
) -> Design:
    """`hour` holds one for each precinct, or one for all."""
    cast = np.exp(trend - trend[-1])
    parts = interpolation(knots, hour) * cast
    share = parts.sum(axis=1)
    rate = np.interp(hour, knots, np.gradient(cast, knots))
    modes = np.broadcast_to(noise.modes(share), (len(precinct), noise.MODES))
    traits = _TRAIT_TIMING_SD * prior.traits[precinct]
    final = np.exp(trend[-1] + prior.log_share[precinct])
    table = np.hstack(
        [
            *(factors[precinct] for factors in prior.factors),
            *(traits * modes[:, [1 + mode]] for mode in range(TIMING_MODES)),
            np.broadcast_to(parts / share[:, None], (len(precinct), len(knots))),
            np.zeros((len(precinct), 1)),
        ]
    )
    leftover = noise.leftover_counting_variance(share, final)
    slips = noise.slip_variance(share, rate)
    return Design(table, modes, np.log(final * share), leftover, leftover + slips)


def families(prior: Prior) -> IntArray:
    """Which family each coefficient before the trend's belongs to."""
    sizes = [factors.shape[1] for factors in prior.factors] + [TIMING_MODES * prior.traits.shape[1]]
    return np.repeat(np.arange(len(sizes)), sizes)
