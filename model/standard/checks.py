"""Each report against what all the others imply, for the organizer."""

import numpy as np

from model.arrays import FloatArray
from model.fit import ReportChecks
from model.inputs import Reports
from model.standard.effects import sum_by
from model.standard.noise import log_number
from model.standard.posterior import Moment, Posterior


def check_reports(
    fitted: Posterior, reports: Reports, close: Moment, final_count: FloatArray
) -> ReportChecks:
    residuals = fitted.residuals
    expected = log_number(reports.number) - residuals.left_out
    margin = 1.96 * np.sqrt(residuals.doubt + fitted.noise)
    # Leaving a report out moves anything by its covariance with that report's fitted value.
    pull = fitted.weight * residuals.left_out
    return ReportChecks(
        wrong=fitted.wrong,
        low=np.exp(expected - margin) + 0.5,
        high=np.exp(expected + margin) + 0.5,
        influence=pull * _covariance_with_total(fitted, reports, close, final_count),
    )


def _covariance_with_total(
    fitted: Posterior, reports: Reports, close: Moment, final_count: FloatArray
) -> FloatArray:
    effects, ward = fitted.effects, fitted.prior.ward
    ward_root = np.linalg.cholesky(effects.wards.covariance)
    ward_total = sum_by(ward, final_count[:, None] * close.ward, len(ward_root))
    through_ward = effects.inherited @ (ward_root @ ward_total[:, :, None])[effects.ward]
    own = effects.precincts.covariance[:, :, 0] * final_count[fitted.reported, None]
    local = (own + through_ward[:, :, 0])[np.searchsorted(fitted.reported, reports.precinct)]
    shared = fitted.residuals.columns @ (final_count @ close.city @ fitted.city.covariance)
    covariance: FloatArray = shared + np.vecdot(fitted.modes, local)
    return covariance
