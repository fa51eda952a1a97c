"""The fitted model, and what it says of every precinct at any one moment."""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.standard.city import City
from model.standard.design import design
from model.standard.effects import Effects, Residuals
from model.standard.prior import Prior
from model.standard.scales import Scales


@dataclass(frozen=True, eq=False)
class Moment:
    """Every precinct's log count at one hour, and the three independent sources of its error."""

    hour: float
    log_count: FloatArray
    city: FloatArray  # (precincts, coefficients), on the errors of the city's coefficients
    ward: FloatArray  # (precincts, modes), on standard normals of its ward
    own: FloatArray  # (precincts, modes + 1), on standard normals of its own
    report_variance: FloatArray  # of a report sent from it at this hour


@dataclass(frozen=True, eq=False)
class Posterior:
    prior: Prior
    knots: FloatArray
    scales: Scales
    city: City
    reported: IntArray  # the precincts that `effects` covers
    effects: Effects
    # By report:
    residuals: Residuals
    modes: FloatArray
    noise: FloatArray
    weight: FloatArray
    wrong: FloatArray

    def at(self, hour: float) -> Moment:
        prior, city, effects, reported = self.prior, self.city, self.effects, self.reported
        everywhere = np.arange(len(prior.ward))
        terms = design(prior, self.knots, city.origin, everywhere, np.array([hour]))
        modes = terms.modes[0]

        # An unreported precinct inherits its ward's effect whole, and keeps its own prior.
        inherited = terms.modes.copy()
        inherited[reported] = modes @ effects.inherited
        response = (modes @ effects.wards.response)[prior.ward]
        response[reported] = modes @ effects.response
        own = modes * np.sqrt(self.scales.own_variance(prior, city.origin[-1]))
        own[reported] = modes @ np.linalg.cholesky(effects.precincts.covariance)

        rest = terms.table - response
        return Moment(
            hour=hour,
            log_count=terms.log_count - rest @ city.residual,
            city=rest[:, :-1],
            ward=np.vecmat(inherited, np.linalg.cholesky(effects.wards.covariance)[prior.ward]),
            own=np.column_stack([own, np.sqrt(terms.leftover_variance)]),
            report_variance=self.scales.noise * terms.report_variance,
        )
