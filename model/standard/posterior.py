"""The fitted model, and what it says of any precinct at any hour."""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.standard.city import City
from model.standard.design import design
from model.standard.effects import Effects, Residuals, response_of, sum_rows_by
from model.standard.prior import Prior
from model.standard.scales import Scales


@dataclass(frozen=True, eq=False)
class Moment:
    """Precincts' log counts at some hour, and the three independent sources of their error."""

    precinct: IntArray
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
    pull: FloatArray

    def at(self, hour: float) -> Moment:
        return self.of(np.arange(len(self.prior.ward)), np.array([hour]))

    def of(self, precinct: IntArray, hour: FloatArray) -> Moment:
        """`hour` holds one for each precinct, or one for all."""
        prior, city, effects = self.prior, self.city, self.effects
        terms = design(prior, self.knots, city.origin, precinct, hour)
        modes, ward = terms.modes, prior.ward[precinct]
        heard = np.isin(precinct, self.reported)
        slot = np.searchsorted(self.reported, precinct[heard])

        # An unreported precinct inherits its ward's effect whole, and keeps its own prior.
        inherited = modes.copy()
        inherited[heard] = np.vecmat(modes[heard], effects.inherited[slot])
        rest = terms.table - response_of(inherited, ward, effects.wards.response)
        rest[heard] -= response_of(modes[heard], slot, effects.precincts.response)
        own = modes * np.sqrt(self.scales.own_variance(prior, city.origin[-1])[precinct])
        own[heard] = np.vecmat(modes[heard], np.linalg.cholesky(effects.precincts.covariance)[slot])
        return Moment(
            precinct=precinct,
            log_count=terms.log_count - rest @ city.residual,
            city=rest[:, :-1],
            ward=np.vecmat(inherited, np.linalg.cholesky(effects.wards.covariance)[ward]),
            own=np.column_stack([own, np.sqrt(terms.leftover_variance)]),
            report_variance=self.scales.noise * terms.report_variance,
        )

    def covariance_with_total(self, rows: Moment, whole: Moment, count: FloatArray) -> FloatArray:
        """Of each row's log count with the sum of `count`, which is every precinct's at `whole`."""
        ward, precinct = self.prior.ward, rows.precinct
        ward_totals = sum_rows_by(ward, count[:, None] * whole.ward, ward.max() + 1)
        covariance: FloatArray = (
            rows.city @ (count @ whole.city @ self.city.covariance)
            + np.vecdot(rows.ward, ward_totals[ward[precinct]])
            + np.vecdot(rows.own, whole.own[precinct]) * count[precinct]
        )
        return covariance
