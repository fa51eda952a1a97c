"""The city's curve: the EM fixed point of a loess, steadied and carried on by the day's prior.

With every effect integrated out, the reports say about a departure `a` from the current trend, at
the knots, only this: log likelihood = score' a - a' precision a / 2.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, inverse
from model.standard.day import Days, slope_of, trend_of
from model.standard.loess import loess_matrix

SPANS: tuple[float, ...] = (1.0, 0.5, 0.25, 0.15)
_PRECISION_GIVEN_UP = 0.02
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
    return inverse(system + 1e-9 * np.eye(len(knots))) @ smoother


def smooth(
    knots: FloatArray,
    weight: FloatArray,
    evidence: Evidence,
    prior: FloatArray,
    spans: Sequence[float],
) -> tuple[Evidence, float]:
    """What is left of the evidence when it is read through the loess, and the span chosen.

    That is the first of `spans` to leave the trend, under the covariance `prior`, nearly as well
    known at every knot as no smoothing would. Few reports get a wide one, and many a narrow one.
    """
    seen = np.flatnonzero(weight > 1e-4 * weight.max())
    precision = evidence.precision[np.ix_(seen, seen)]

    def doubt(given: Evidence) -> FloatArray:
        """In voters, as a share of the final count."""
        covariance = np.linalg.solve(np.eye(len(knots)) + prior @ given.precision, prior)
        sd: FloatArray = np.sqrt(np.diag(covariance).clip(0)) * np.exp(
            evidence.origin - evidence.origin[-1]
        )
        return sd

    least = doubt(evidence)
    allowed = least + _PRECISION_GIVEN_UP * least[seen].max()
    values, vectors = np.linalg.eigh(evidence.precision)
    informed = values > 1e-9 * max(values[-1], 1)
    root = vectors[:, informed] * np.sqrt(values[informed])
    whitened = evidence.score @ root / values[informed]
    for span in spans:
        fit = loess_fixed_point(knots[seen], weight[seen], precision, span)
        anchors = np.linspace(0, len(seen) - 1, int(_ANCHORS_PER_WINDOW / span) + 1).round()
        # The likelihood of the loess's values alone is an orthogonal projection, once whitened.
        kept = _orthonormal((fit[np.unique(anchors).astype(int)] @ root[seen]).T)
        read = root @ kept
        smoothed = Evidence(evidence.origin, read @ read.T, read @ (whitened @ kept))
        if span == spans[-1] or (doubt(smoothed) <= allowed).all():
            break
    return smoothed, span


def _orthonormal(columns: FloatArray) -> FloatArray:
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    basis: FloatArray = directions[:, sizes > 1e-9 * sizes.max(initial=0)]
    return basis


def steady(days: Days, start: FloatArray, evidence: Evidence) -> Trend:
    """Fit each sort of day by Gauss-Newton from `start`, and weigh them by Laplace's method."""
    parameters = start
    for _ in range(_NEWTON_STEPS):
        slope, departure = slope_of(parameters), trend_of(parameters) - evidence.origin
        gradient = np.vecmat(evidence.score - departure @ evidence.precision, slope)
        gradient -= np.matvec(days.precision, parameters - days.mean)
        covariance = inverse(slope.mT @ evidence.precision @ slope + days.precision)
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
