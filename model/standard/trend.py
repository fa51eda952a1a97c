"""The city's curve: the EM fixed point of a loess, steadied and carried on by the day's prior.

With every effect integrated out, the reports say about a departure `a` from the current trend, at
the knots, only this: log likelihood = score' a - a' precision a / 2.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray
from model.standard.day import Days, slope_of, trend_of
from model.standard.loess import loess_matrix

SPANS = (0.2, 0.35, 0.6, 1.0)
_ANCHORS_PER_WINDOW = 6
_NEWTON_STEPS = 3


@dataclass(frozen=True, eq=False)
class Evidence:
    origin: FloatArray  # the current trend
    precision: FloatArray
    score: FloatArray


@dataclass(frozen=True, eq=False)
class Trend:
    """The posterior of the log of the city's count at the knots: a mixture over sorts of day."""

    mean: FloatArray
    covariance: FloatArray  # within a sort of day
    # By sort of day:
    chance: FloatArray
    parameters: FloatArray
    parameter_covariance: FloatArray
    gain: FloatArray  # (parameters, knots): the fit's answer to a shift in the reports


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
    return _restrict(evidence, reading)


def _restrict(evidence: Evidence, reading: FloatArray) -> Evidence:
    """The likelihood of reading @ score alone: an orthogonal projection, once it is whitened."""
    values, vectors = np.linalg.eigh(evidence.precision)
    informed = values > 1e-9 * max(values[-1], 1)
    root = vectors[:, informed] * np.sqrt(values[informed])
    directions, sizes, _ = np.linalg.svd((reading @ root).T, full_matrices=False)
    directions = directions[:, sizes > 1e-9 * sizes.max(initial=0)]
    kept, whitened = root @ directions, evidence.score @ root / values[informed]
    return Evidence(evidence.origin, kept @ kept.T, kept @ (whitened @ directions))


def steady(days: Days, start: FloatArray, evidence: Evidence) -> Trend:
    """Fit each sort of day by Gauss-Newton from `start`, and weigh them by Laplace's method."""
    parameters = start
    for _ in range(_NEWTON_STEPS):
        slope, departure = slope_of(parameters), trend_of(parameters) - evidence.origin
        gradient = np.vecmat(evidence.score - departure @ evidence.precision, slope)
        gradient -= np.matvec(days.precision, parameters - days.mean)
        covariance = np.linalg.inv(slope.mT @ evidence.precision @ slope + days.precision)
        step = np.matvec(covariance, gradient)
        # The linearization holds only while no rate changes by much.
        parameters = parameters + step / np.abs(step[:, 1:]).max(axis=1, keepdims=True).clip(1)

    departure, strayed = trend_of(parameters) - evidence.origin, parameters - days.mean
    fit = np.vecdot(departure, evidence.score - departure @ evidence.precision / 2)
    fit -= np.vecdot(strayed, np.matvec(days.precision, strayed)) / 2
    fit += np.linalg.slogdet(covariance @ days.precision).logabsdet / 2
    chance = days.chance * np.exp(fit - fit.max())
    chance /= chance.sum()

    mean = chance @ departure
    within = np.tensordot(chance, slope @ covariance @ slope.mT, 1)
    gain = covariance @ slope.mT @ evidence.precision
    return Trend(evidence.origin + mean, within, chance, parameters, covariance, gain)
