"""The bootstrap's random numbers. They are drawn once, so a refit moves only as its reports do."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model.arrays import FloatArray
from model.standard.day import STEPS
from model.standard.noise import MODES
from model.standard.prior import Prior

REPLICATES = 1000
_SEED = 66
_MOST_COEFFICIENTS = 256

Draws = NDArray[np.float32]  # (units, replicates)


@dataclass(frozen=True, eq=False)
class Shocks:
    sort_of_day: FloatArray  # uniform, by replicate
    day: Draws
    factors: Draws
    wards: Draws  # (wards * modes, replicates)
    so_far: Draws  # by precinct
    to_come: Draws

    @classmethod
    def draw(cls, prior: Prior) -> Self:
        rng = np.random.default_rng(_SEED)
        wards, precincts, freedom = len(prior.ward_variance), len(prior.ward), prior.ward_freedom

        def normals(rows: int) -> Draws:
            """Antithetic pairs: half the cost, and a steadier median."""
            half = rng.standard_normal((rows, REPLICATES // 2), dtype=np.float32)
            return np.hstack([half, -half])

        sort_of_day = (rng.permutation(REPLICATES) + 0.5) / REPLICATES
        day, factors = normals(STEPS + 2), normals(_MOST_COEFFICIENTS)
        # Student's t, for now and then a ward has a local race that nobody else does.
        tails = np.sqrt(freedom / rng.chisquare(freedom, (wards, REPLICATES // 2)))
        by_ward = normals(wards * MODES) * np.tile(tails, 2).astype(np.float32).repeat(MODES, 0)
        return cls(sort_of_day, day, factors, by_ward, normals(precincts), normals(precincts))
