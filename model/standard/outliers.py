"""Which reports to believe: a mixture, judged on leave-one-out residuals."""

import numpy as np

from model.arrays import BoolArray, FloatArray

_USUAL_WRONG_SHARE, _USUAL_WORTH = 0.05, 50  # worth so many reports
# An honest but careless report: a time or number from memory.
_CARELESS_SHARE, _CARELESS_TIMES_NOISIER, _CARELESS_SD = 0.08, 6.0, 0.1
# A wrong one is off by a Cauchy factor: a lost digit, another precinct, an invention.
_WRONG_SCALE = 0.8
_LEAST_WEIGHT = 1e-6


def judge(
    residual: FloatArray,
    doubt: FloatArray,
    noise: FloatArray,
    vouched: BoolArray,
    wrong_before: FloatArray,
) -> tuple[FloatArray, FloatArray]:
    """Each report's probability of being wrong, and its pull on the fit, from 0 to 1.

    `residual` is against what all the other reports imply, and `doubt` is the variance of that.
    The day's share of wrong reports is learned from the previous verdicts, `wrong_before`.
    """
    wrong_share = (wrong_before.sum() + _USUAL_WORTH * _USUAL_WRONG_SHARE) / (
        len(wrong_before) + _USUAL_WORTH
    )
    careful = doubt + noise
    careless = doubt + _CARELESS_TIMES_NOISIER * noise + _CARELESS_SD**2
    scale = np.sqrt(_WRONG_SCALE**2 + careful)
    chances = np.array(
        [
            (1 - wrong_share) * (1 - _CARELESS_SHARE) * _normal(residual, careful),
            (1 - wrong_share) * _CARELESS_SHARE * _normal(residual, careless),
            wrong_share * scale / (np.pi * (scale**2 + residual**2)),
        ]
    )
    chances /= chances.sum(axis=0)
    pull = chances[0] + chances[1] * careful / careless
    return np.where(vouched, 0, chances[2]), np.where(vouched, 1, pull)


def weight(pull: FloatArray, doubt: FloatArray, noise: FloatArray) -> FloatArray:
    """The precision at which a normal report would move the fit by `pull` of its full effect.

    Scaling the precision by `pull` would not do: a precinct's only report would still be fitted.
    """
    return np.maximum(pull / (noise + (1 - pull) * doubt), _LEAST_WEIGHT)


def _normal(residual: FloatArray, variance: FloatArray) -> FloatArray:
    return np.exp(-(residual**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
