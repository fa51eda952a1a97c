"""Which reports to believe: a mixture, judged on leave-one-out residuals."""

import numpy as np

from model.arrays import BoolArray, FloatArray

USUAL_WRONG_SHARE = 0.03
_USUAL_WORTH = 50  # in reports
# An honest but careless report: a time or number from memory.
_CARELESS_SHARE, _CARELESS_TIMES_NOISIER, _CARELESS_SD = 0.08, 6.0, 0.1
# A wrong one is off by a Cauchy factor: a lost digit, another precinct, an invention.
_WRONG_SCALE = 0.8


def judge(
    residual: FloatArray,
    doubt: FloatArray,
    noise: FloatArray,
    vouched: BoolArray,
    wrong_share: float,
) -> tuple[FloatArray, FloatArray]:
    """Each report's probability of being wrong, and its pull on the fit, from 0 to 1.

    `residual` is against what all the other reports imply, and `doubt` is the variance of that.
    """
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
    return pull / (noise + (1 - pull) * doubt)


def share_wrong(wrong: FloatArray) -> float:
    return float((wrong.sum() + _USUAL_WORTH * USUAL_WRONG_SHARE) / (len(wrong) + _USUAL_WORTH))


def _normal(residual: FloatArray, variance: FloatArray) -> FloatArray:
    return np.exp(-(residual**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
