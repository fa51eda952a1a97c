"""How large each source of variation is today, as a multiple of its usual variance.

Each has a scaled inverse chi-square prior about 1, worth so many observations. That is what gives
the effects heavy tails: a swing that history never saw is believed once reports agree on it.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray

FACTOR_WORTH = 6.0
DAY_WORTH = 4.0
WARD_WORTH = 10.0
OWN_WORTH = 30.0
PRECINCT_WORTH = 6.0
NOISE_WORTH = 30.0


@dataclass(frozen=True, eq=False)
class Scales:
    """The current variances. Reported precincts only: the rest follow `own`."""

    day: FloatArray  # by parameter
    factors: FloatArray  # by coefficient
    ward: FloatArray  # by mode
    own: FloatArray  # by mode
    precinct: FloatArray  # of each reported precinct's final count, on top of `own`
    noise: float


def rescale(squares: FloatArray, determined: FloatArray, worth: float) -> FloatArray:
    """MacKay's update, from effects' summed squares and how many of them the data determine."""
    return (worth + squares) / (worth + determined)


def rescale_families(
    mean: FloatArray, variance: FloatArray, scale: FloatArray, family: IntArray, worth: float
) -> FloatArray:
    """For coefficients with this posterior, whose prior variance is now `scale` and usually 1."""
    squares, determined = np.bincount(family, mean**2), np.bincount(family, 1 - variance / scale)
    return rescale(squares.astype(float), determined.astype(float), worth)[family]
