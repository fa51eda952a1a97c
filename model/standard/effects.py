"""Precinct and ward effects, eliminated block by block.

Report i in precinct d of ward w is

    y_i = x_i' c + modes_i' (precinct_d + ward_w) + noise_i,

where c holds the coefficients that the whole city shares. Given c, wards are independent; given
its ward too, so is each precinct. Integrating out one level and then the other leaves the
likelihood of c alone, at a cost linear in reports, precincts and wards.

The table [x, y] is carried through as one matrix, so that table @ (-c, 1) is the residual.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from model.arrays import FloatArray, IntArray, inverse


@dataclass(frozen=True, eq=False)
class Level:
    """The effects of each precinct, or of each ward, given the levels above."""

    covariance: FloatArray  # (groups, modes, modes)
    response: FloatArray  # (groups, modes, columns): the mean is response @ (-c, 1)


@dataclass(frozen=True, eq=False)
class Effects:
    ward: IntArray  # of each precinct
    precincts: Level  # whose mean is for a ward effect of zero
    wards: Level
    inherited: FloatArray  # (precincts, modes, modes): how much of its ward's effect it keeps
    # Of each precinct's own and ward effects together, given c:
    covariance: FloatArray
    response: FloatArray
    information: FloatArray  # table' V^-1 table, with V the covariance of the reports given c


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each report against what all the others imply."""

    left_out: FloatArray
    doubt: FloatArray  # the variance of what they imply
    unfitted: FloatArray  # one less its leverage
    columns: FloatArray  # how its fitted value moves with c


def eliminate(
    table: FloatArray,
    modes: FloatArray,
    weight: FloatArray,
    precinct: IntArray,
    ward: IntArray,
    precinct_variance: FloatArray,
    ward_variance: FloatArray,
) -> Effects:
    """The prior variances are (groups, modes), and `weight` is each report's precision."""
    count, size = precinct_variance.shape
    gather = by_mode(modes * weight[:, None], precinct, count).T
    precision = np.asarray(gather @ modes).reshape(count, size, size)
    score = np.asarray(gather @ table).reshape(count, size, -1)
    scaled = table * np.sqrt(weight)[:, None]
    information = scaled.T @ scaled

    precincts = _condition(precision, score, precinct_variance)
    information -= _flat(score).T @ _flat(precincts.response)
    inherited = np.eye(size) - precincts.covariance @ precision

    precision = sum_rows_by(ward, precision @ inherited, len(ward_variance))
    score = sum_rows_by(ward, inherited.mT @ score, len(ward_variance))
    wards = _condition(precision, score, ward_variance)
    information -= _flat(score).T @ _flat(wards.response)

    covariance = precincts.covariance + inherited @ wards.covariance[ward] @ inherited.mT
    response = precincts.response + inherited @ wards.response[ward]
    return Effects(ward, precincts, wards, inherited, covariance, response, information)


def leave_one_out(
    table: FloatArray,
    modes: FloatArray,
    weight: FloatArray,
    precinct: IntArray,
    effects: Effects,
    mean: FloatArray,
    covariance: FloatArray,
) -> Residuals:
    """Given the posterior `mean` and `covariance` of c."""
    rest = response_of(modes, precinct, effects.response)
    np.subtract(table, rest, out=rest)
    local = 1 - weight * np.vecdot(modes, np.matvec(effects.covariance[precinct], modes))
    shared = weight * np.vecdot(rest[:, :-1] @ covariance, rest[:, :-1])
    # The loess may smooth a lone report over, and then `covariance` overstates its leverage.
    unfitted = np.maximum(local - shared, 0.1 * local)
    left_out = rest @ np.append(-mean, 1) / unfitted
    return Residuals(left_out, (1 - unfitted) / (weight * unfitted), unfitted, rest[:, :-1])


def response_of(modes: FloatArray, group: IntArray, response: FloatArray) -> FloatArray:
    """Each row's modes times its group's response, without a copy of that for every row."""
    return np.asarray(by_mode(modes, group, len(response)) @ _flat(response))


def by_mode(values: FloatArray, group: IntArray, groups: int) -> "csr_array[np.float64]":
    """A sparse matrix, (rows, groups * modes), with each row's values in its group's columns."""
    rows, size = values.shape
    columns = group[:, None] * size + np.arange(size)
    starts = np.arange(rows + 1) * size
    return csr_array((values.ravel(), columns.ravel(), starts), shape=(rows, groups * size))


def sum_rows_by(group: IntArray, values: NDArray[np.floating], groups: int) -> FloatArray:
    members = by_mode(np.ones((len(group), 1)), group, groups)
    sums = np.asarray(members.T @ values.reshape(len(group), -1))
    return sums.reshape(groups, *values.shape[1:])


def _condition(precision: FloatArray, score: FloatArray, variance: FloatArray) -> Level:
    covariance = inverse(precision + np.eye(variance.shape[1]) / variance[:, None, :])
    return Level(covariance, covariance @ score)


def _flat(blocks: FloatArray) -> FloatArray:
    return blocks.reshape(-1, blocks.shape[-1])
