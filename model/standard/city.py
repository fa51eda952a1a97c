"""The coefficients that the whole city shares: those of the factors, then the trend's departure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, inverse
from model.standard.day import Days, loosest_covariance
from model.standard.trend import Evidence, Trend, smooth, steady


@dataclass(frozen=True, eq=False)
class City:
    trend: Trend
    span: float  # of the loess
    origin: FloatArray  # the trend that the departure is from
    mean: FloatArray
    covariance: FloatArray
    with_trend: FloatArray  # (coefficients, knots): how each moves with an error in the trend
    factor_covariance: FloatArray  # given the trend

    @property
    def residual(self) -> FloatArray:
        """What a table is multiplied by to leave its last column less its fit."""
        return np.append(-self.mean, 1)


def fit_city(
    days: Days,
    start: FloatArray,
    origin: FloatArray,
    information: FloatArray,
    knot_weight: FloatArray,
    factor_variance: FloatArray,
    spans: Sequence[float],
) -> City:
    """Integrate out the factors, fit the trend, and return to the factors given the trend."""
    factors, rest = slice(len(factor_variance)), slice(len(factor_variance), None)
    factor_covariance = inverse(information[factors, factors] + np.diag(1 / factor_variance))
    response = factor_covariance @ information[factors, rest]
    left = information[rest, rest] - information[rest, factors] @ response
    evidence = Evidence(origin, left[:-1, :-1], left[:-1, -1])
    loosest = loosest_covariance(days, start)
    evidence, span = smooth(days.knots, knot_weight, evidence, loosest, spans)
    trend = steady(days, start, evidence)

    with_trend = np.vstack([-response[:, :-1], np.eye(len(origin))])
    mean = with_trend @ (trend.mean - origin)
    mean[factors] += response[:, -1]
    covariance = with_trend @ trend.covariance @ with_trend.T
    covariance[factors, factors] += factor_covariance
    return City(trend, span, origin, mean, covariance, with_trend, factor_covariance)
