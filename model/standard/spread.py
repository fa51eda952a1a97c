"""How far today may stray from history's prediction, judged by how far past elections strayed."""

from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray, IntArray
from model.standard.history import Prediction

MOST_FACTORS = 30
_PRECINCTS_PER_FACTOR = 8
_RECENT_ELECTIONS = 8
_LEAST_VARIANCE = 0.02**2
_USUAL_KURTOSIS = 6.0


@dataclass(frozen=True, eq=False)
class Novelty:
    """What recent elections did that no factor from before them could have explained."""

    within_wards: FloatArray  # a variance by precinct
    between_wards: FloatArray  # a variance by ward
    ward_freedom: float  # of the Student's t that has the same kurtosis between wards


def leading_factors(errors: FloatArray, variance: FloatArray) -> FloatArray:
    """Principal components, with noisy precincts given less say."""
    scaled = errors / np.sqrt(variance)[:, None]
    count = min(MOST_FACTORS, len(errors) // _PRECINCTS_PER_FACTOR)
    factors: FloatArray = errors @ np.linalg.eigh(scaled.T @ scaled)[1][:, ::-1][:, :count]
    return factors


def unexplained(values: FloatArray, factors: FloatArray) -> FloatArray:
    gram = factors.T @ factors + 1e-9 * np.eye(factors.shape[1])
    rest: FloatArray = values - factors @ np.linalg.solve(gram, factors.T @ values)
    return rest


def novelty(ward: IntArray, past: Prediction, log_count: FloatArray) -> Novelty:
    errors, sizes = past.errors, np.bincount(ward)
    # One imagined election steadies a short history, and stands in for none.
    within = [np.full(len(ward), past.variance * 0.5)]
    between = [np.full(len(sizes), past.variance * 0.2)]
    for election in range(max(1, errors.shape[1] - _RECENT_ELECTIONS), errors.shape[1]):
        earlier = errors[:, :election] * np.sqrt(past.relevance[:election])
        novel = unexplained(errors[:, election], leading_factors(earlier, np.ones(len(ward))))
        means = np.bincount(ward, novel) / sizes
        within.append((novel - means[ward]) ** 2 * (sizes / np.maximum(sizes - 1, 1))[ward])
        between.append(means**2)

    # Each record is weighed against a rule: small precincts are noisier, and so are the wards of
    # noisy precincts.
    trust = (len(within) - 1) / (len(within) - 1 + _RECENT_ELECTIONS)
    smallness = 1 + np.exp(np.median(log_count) - log_count).clip(max=10)
    own = np.mean(within, axis=0)
    wards = _towards_rule(np.mean(between, axis=0), np.bincount(ward, own) / sizes, trust)
    squares = np.array(between[1:] or between) / wards
    kurtosis = np.mean(squares**2) / max(np.mean(squares) ** 2, 1e-12)
    excess = (kurtosis if len(between) > 1 else _USUAL_KURTOSIS) - 3
    return Novelty(_towards_rule(own, smallness, trust), wards, 4 + 6 / max(excess, 0.1))


def _towards_rule(record: FloatArray, rule: FloatArray, trust: float) -> FloatArray:
    return np.maximum(trust * record + (1 - trust) * rule * np.mean(record / rule), _LEAST_VARIANCE)
