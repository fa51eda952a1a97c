"""Where reports come from is itself evidence: a place that turns out also sends more of them.

Reports are taken as gamma-Poisson about (voters) x (a keenness unrelated to turnout). To first
order, that shifts a log share by its variance times the log of its reports against those expected.
"""

from dataclasses import replace

import numpy as np

from model.arrays import FloatArray, sum_by
from model.inputs import Reports
from model.standard.prior import Prior

# Gamma shapes: keenness differs far more between wards than within one.
_WARD_SHAPE, _PRECINCT_SHAPE = 1.0, 2.0
# Keenness may go with turnout after all. Among heard places the reports can measure that, as a
# multiple of the shift with this s.d.
_WARD_MULTIPLE_SD, _PRECINCT_MULTIPLE_SD = 1.5, 1.0
# The gap between heard and silent precincts they never can, so it stays in every interval, as a
# poll's bias would. Its s.d. is against that of a precinct's own effect, up to a limit.
_SILENCE_SD, _MOST_SILENCE = 0.4, 0.06


def given_reporting(prior: Prior, reports: Reports) -> Prior:
    share = np.exp(prior.log_share)
    sent = np.bincount(reports.precinct, minlength=len(share)).astype(float)
    # A poll worker's many rows are one person's zeal.
    sent = sent.clip(max=np.quantile(sent[sent > 0], 0.9, method="lower"))
    expected = share * sent.sum()

    ward_sent, ward_expected = (sum_by(prior.ward, count) for count in (sent, expected))
    keenness = _log_ratio(ward_sent, ward_expected, _WARD_SHAPE)[prior.ward]
    own = _log_ratio(sent, expected * np.exp(keenness), _PRECINCT_SHAPE)
    keenness -= share @ keenness

    of_ward = _WARD_SHAPE * prior.local_variance * keenness
    of_precinct = _PRECINCT_SHAPE * prior.own_variance * own
    shift = of_ward + of_precinct
    variance = float(share @ prior.own_variance)
    # Where sizes are hardly known, the first-order shift is itself in doubt.
    gap = np.hypot(min(_SILENCE_SD * np.sqrt(variance), _MOST_SILENCE), variance / 2)
    silence = gap * (sent == 0)
    selection = np.column_stack(
        [_WARD_MULTIPLE_SD * of_ward, _PRECINCT_MULTIPLE_SD * of_precinct, silence]
    )
    return replace(
        prior,
        log_share=prior.log_share + shift - share @ shift,
        factors=(*prior.factors, selection - share @ selection),
        traits=np.column_stack([prior.traits, keenness]),
    )


def _log_ratio(seen: FloatArray, expected: FloatArray, shape: float) -> FloatArray:
    return np.log((seen + shape) / (expected + shape))
