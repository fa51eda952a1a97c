"""How large each source of variation is today, as a multiple of its usual variance.

Each has a scaled inverse chi-square prior about 1, worth so many observations. That is what gives
the effects heavy tails: a swing that history never saw is believed once reports agree on it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from model.arrays import FloatArray, IntArray, sum_by
from model.standard import noise
from model.standard.city import City
from model.standard.design import families
from model.standard.effects import Effects
from model.standard.prior import Prior

_FACTOR_WORTH, _WARD_WORTH, _OWN_WORTH, _PRECINCT_WORTH, _NOISE_WORTH = 20, 10, 30, 6, 30
# The places that report are the steadiest, so their calm says little about the rest.
_CALMEST_OWN = 0.8
# Usual standard deviations of the timing modes.
_OWN_TIMING_SD = np.array([0.15, 0.1, 0.07])
_WARD_TIMING_SD = np.array([0.1, 0.06, 0.03])


@dataclass(frozen=True, eq=False)
class Scales:
    factors: FloatArray  # by coefficient, alike within a family
    ward: FloatArray  # by mode
    own: FloatArray  # by mode
    precinct: FloatArray  # of each precinct's final count, on top of `own`
    noise: float

    @classmethod
    def usual(cls, prior: Prior) -> Self:
        by_mode = np.ones(noise.MODES)
        return cls(np.ones(len(families(prior))), by_mode, by_mode, np.ones(len(prior.ward)), 1.0)

    def ward_variance(self, prior: Prior) -> FloatArray:
        """(wards, modes)"""
        timing = np.tile(_WARD_TIMING_SD**2, (len(prior.ward_variance), 1))
        variance: FloatArray = np.column_stack([prior.ward_variance, timing]) * self.ward
        return variance

    def own_variance(self, prior: Prior, city_log_count: float) -> FloatArray:
        """(precincts, modes)"""
        counting = noise.counting_variance_per_mode(np.exp(city_log_count + prior.log_share))
        timing = _OWN_TIMING_SD**2 + counting[:, None]
        return np.column_stack([prior.own_variance * self.precinct, timing]) * self.own


def rescale(
    scales: Scales,
    prior: Prior,
    reported: IntArray,
    effects: Effects,
    city: City,
    noise_squares: float,
    noise_count: float,
) -> Scales:
    """One M-step. Each effect enters as its square and how far the reports determine it."""
    family = families(prior)
    count = len(family)
    determined = 1 - np.diag(city.covariance)[:count] / scales.factors
    squares = sum_by(family, city.mean[:count] ** 2)
    factors = _mackay(squares, sum_by(family, determined), worth=_FACTOR_WORTH)[family]

    variance, response = scales.ward_variance(prior), effects.wards.response
    wards = response @ city.residual
    doubt = np.vecdot(response[..., :-1] @ city.covariance, response[..., :-1])
    doubt += effects.wards.covariance.diagonal(axis1=1, axis2=2)
    squares, determined = wards**2 / variance * scales.ward, 1 - doubt / variance
    ward = _mackay(squares.sum(axis=0), determined.sum(axis=0), worth=_WARD_WORTH)

    variance = scales.own_variance(prior, city.origin[-1])[reported]
    squares = (effects.response @ city.residual - wards[effects.ward]) ** 2 / variance
    determined = 1 - effects.precincts.covariance.diagonal(axis1=1, axis2=2) / variance
    own = _mackay(squares.sum(axis=0) * scales.own, determined.sum(axis=0), worth=_OWN_WORTH)
    precinct = scales.precinct.copy()
    squares = squares[:, 0] * precinct[reported]
    precinct[reported] = _mackay(squares, determined[:, 0], worth=_PRECINCT_WORTH)

    noisier = (_NOISE_WORTH + noise_squares * scales.noise) / (_NOISE_WORTH + noise_count)
    return Scales(factors, ward, own.clip(_CALMEST_OWN), precinct, noisier)


def _mackay(squares: FloatArray, determined: FloatArray, worth: float) -> FloatArray:
    """MacKay's fixed-point form of the EM update for a variance, which settles much sooner."""
    scale: FloatArray = (worth + squares) / (worth + determined.clip(0))
    return scale
