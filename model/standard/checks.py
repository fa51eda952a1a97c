"""Each report against what all the others imply, for the organizer."""

import numpy as np

from model.arrays import FloatArray
from model.fit import ReportChecks
from model.inputs import Reports
from model.standard.effects import sum_rows_by
from model.standard.noise import log_number
from model.standard.outliers import judge
from model.standard.posterior import Moment, Posterior


def check_reports(
    fitted: Posterior, reports: Reports, close: Moment, final_count: FloatArray
) -> ReportChecks:
    residuals = fitted.residuals
    expected = log_number(reports.number) - residuals.left_out
    # Leaving a report out moves anything by its covariance with that report's fitted value.
    covariance = _covariance_with_total(fitted, reports, close, final_count)
    influence = fitted.weight * residuals.left_out * covariance
    return ReportChecks(fitted.wrong, *_range(expected, residuals.doubt + fitted.noise), influence)


def check_others(
    fitted: Posterior, close: Moment, final_count: FloatArray, others: Reports
) -> ReportChecks:
    """Reports that the fit did not use, each as if it alone were added."""
    rows = fitted.of(others.precinct, others.hour)
    doubt = np.vecdot(rows.city @ fitted.city.covariance, rows.city)
    doubt += np.vecdot(rows.ward, rows.ward) + np.vecdot(rows.own[:, :-1], rows.own[:, :-1])
    residual, noise = log_number(others.number) - rows.log_count, rows.report_variance
    wrong, pull = judge(residual, doubt, noise, others.vouched, fitted.wrong)
    covariance = fitted.covariance_with_total(rows, close, final_count)
    influence = pull * covariance * residual / (doubt + noise)
    return ReportChecks(wrong, *_range(rows.log_count, doubt + noise), influence)


def _range(log_count: FloatArray, variance: FloatArray) -> tuple[FloatArray, FloatArray]:
    margin = 1.96 * np.sqrt(variance)
    return np.exp(log_count - margin) + 0.5, np.exp(log_count + margin) + 0.5


def _covariance_with_total(
    fitted: Posterior, reports: Reports, close: Moment, final_count: FloatArray
) -> FloatArray:
    effects, ward = fitted.effects, fitted.prior.ward
    ward_root = np.linalg.cholesky(effects.wards.covariance)
    ward_total = sum_rows_by(ward, final_count[:, None] * close.ward, len(ward_root))
    through_ward = effects.inherited @ (ward_root @ ward_total[:, :, None])[effects.ward]
    own = effects.precincts.covariance[:, :, 0] * final_count[fitted.reported, None]
    local = (own + through_ward[:, :, 0])[np.searchsorted(fitted.reported, reports.precinct)]
    shared = fitted.residuals.columns @ (final_count @ close.city @ fitted.city.covariance)
    covariance: FloatArray = shared + np.vecdot(fitted.modes, local)
    return covariance
