"""Array types, and two operations whose types numpy leaves vague."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]


def inverse(matrices: FloatArray) -> FloatArray:
    return np.asarray(np.linalg.inv(matrices), dtype=np.float64)


def sum_by(group: IntArray, values: FloatArray | BoolArray) -> FloatArray:
    return np.asarray(np.bincount(group, values), dtype=np.float64)
