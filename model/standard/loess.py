"""Degree-2 loess with tricube and precision weights, as a matrix."""

import numpy as np

from model.arrays import FloatArray


def loess_matrix(x: FloatArray, weight: FloatArray, at: FloatArray, span: float) -> FloatArray:
    """The matrix that takes weight * y to the smooth at each of `at`.

    Each local fit uses the nearest `span` of the points.
    """
    offset = x - at[:, None]
    distance = np.abs(offset)
    nearest = min(len(x), max(4, int(span * len(x))))
    reach = np.sort(distance, axis=1)[:, nearest - 1, None].clip(1e-9)
    tricube = (1 - np.minimum(distance / reach, 1) ** 3) ** 3
    powers = (offset / reach)[:, :, None] ** np.arange(3)
    local = powers.mT * tricube[:, None, :]
    moments = (local * weight) @ powers
    smoother: FloatArray = (np.linalg.pinv(moments, hermitian=True, rcond=1e-10) @ local)[:, 0]
    return smoother
