"""Scores for estimates against the truth, in percent. Units whose truth is NaN are left out."""

import numpy as np

from model.arrays import FloatArray
from model.fit import QUANTILES, Band

LEVELS = (50, 80, 95)


def summed_error(estimate: FloatArray, truth: FloatArray) -> float:
    """The sum of |estimate - truth|, against the true total."""
    return _against_total(np.abs(estimate - truth), truth)


def coverage(band: Band, truth: FloatArray, level: int = 95) -> float:
    """How many of the central intervals hold the truth."""
    low, high = interval(band, level)
    held = (low <= truth) & (truth <= high)
    return _percent(held.sum(), np.isfinite(truth).sum())


def interval_score(band: Band, truth: FloatArray) -> float:
    """The 95% intervals' widths plus 40 times any miss, against the true total.

    Neither padding nor bravado improves it (Gneiting and Raftery, 2007). Lower is better.
    """
    miss = np.maximum(band.low - truth, 0) + np.maximum(truth - band.high, 0)
    return _against_total(band.high - band.low + 2 / 0.05 * miss, truth)


def interval(band: Band, level: int) -> tuple[FloatArray, FloatArray]:
    edge = QUANTILES.index((100 - level) / 200)
    return band.quantiles[edge], band.quantiles[-1 - edge]


def rank_correlation(estimate: FloatArray, truth: FloatArray) -> float:
    """Spearman's, from -1 to 1; NaN where either side has no order."""
    known = np.isfinite(estimate) & np.isfinite(truth)
    ranks = np.array([_ranks(estimate[known]), _ranks(truth[known])])
    if known.sum() < 3 or not np.ptp(ranks, axis=1).all():
        return np.nan
    return float(np.corrcoef(ranks)[0, 1])


def _ranks(values: FloatArray) -> FloatArray:
    """Ties share their mean rank. By hand, so that a web process need not load scipy.stats."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def _against_total(amounts: FloatArray, truth: FloatArray) -> float:
    known = np.isfinite(truth)
    return _percent(amounts[known].sum(), truth[known].sum())


def _percent(part: float, whole: float) -> float:
    return float(100 * part / whole) if whole else np.nan
