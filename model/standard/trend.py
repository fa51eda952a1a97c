"""The city's curve: the EM fixed point of a loess, steadied and carried on by the day's prior.

With every effect integrated out, the reports say about a departure `a` from the current trend, at
the knots, only this: log likelihood = score' a - a' precision a / 2.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray
from model.standard.day import Day
from model.standard.loess import loess_matrix

SPANS = (0.2, 0.35, 0.6, 1.0)
_ANCHORS_PER_WINDOW = 4


@dataclass(frozen=True, eq=False)
class Evidence:
    precision: FloatArray
    score: FloatArray


def loess_fixed_point(
    knots: FloatArray, weight: FloatArray, precision: FloatArray, span: float
) -> FloatArray:
    """The matrix that takes the score to the departure at which EM comes to rest.

    The E-step leaves partial residuals whose weighted sums by knot are
    weight * a + score - precision @ a, and the M-step sets `a` to their loess.
    """
    smoother = loess_matrix(knots, weight, knots, span)
    system = np.eye(len(knots)) - smoother @ (np.diag(weight) - precision)
    return np.linalg.solve(system + 1e-9 * np.eye(len(knots)), smoother)


def smooth(knots: FloatArray, weight: FloatArray, evidence: Evidence) -> Evidence:
    """What is left of the evidence when it is read through the loess, at the best span by AIC."""
    seen = np.flatnonzero(weight > 1e-4 * weight.max())
    precision, score = evidence.precision[np.ix_(seen, seen)], evidence.score[seen]
    fits = {span: loess_fixed_point(knots[seen], weight[seen], precision, span) for span in SPANS}

    def aic(span: float) -> float:
        departure = fits[span] @ score
        misfit = departure @ precision @ departure - 2 * score @ departure
        return float(misfit + 2 * np.trace(fits[span] @ precision))

    span = min(SPANS, key=aic)
    anchors = np.unique(np.linspace(0, len(seen) - 1, int(_ANCHORS_PER_WINDOW / span) + 1).round())
    reading = np.zeros((len(anchors), len(knots)))
    reading[:, seen] = fits[span][anchors.astype(int)]
    # The loess at its anchors is reading @ score, whose mean is reading @ precision @ a.
    response = reading @ evidence.precision
    gain = response.T @ np.linalg.pinv(response @ reading.T, hermitian=True, rcond=1e-10)
    return Evidence(gain @ response, gain @ reading @ evidence.score)


def steady(
    day: Day, start: FloatArray, variance: FloatArray, evidence: Evidence
) -> tuple[FloatArray, FloatArray]:
    """The day's most probable parameters and their covariance, by Gauss-Newton from `start`."""
    parameters, origin = start, day.trend(start)
    for _ in range(4):
        slope = day.slope(parameters)
        score = evidence.score - evidence.precision @ (day.trend(parameters) - origin)
        covariance = np.linalg.inv(slope.T @ evidence.precision @ slope + np.diag(1 / variance))
        step = covariance @ (slope.T @ score - parameters / variance)
        # The linearization holds only while no rate changes by much.
        parameters = parameters + step / max(1, np.abs(day.loadings @ step[1:]).max())
    return parameters, covariance
