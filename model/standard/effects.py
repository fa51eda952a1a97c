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
from scipy.sparse import csr_array

from model.arrays import FloatArray, IntArray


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
    information: FloatArray  # table' V^-1 table, with V the covariance of the reports given c

    def response(self) -> FloatArray:
        """Of each precinct's own and ward effects together."""
        return self.precincts.response + self.inherited @ self.wards.response[self.ward]

    def covariance(self) -> FloatArray:
        """Of each precinct's own and ward effects together, given c."""
        from_ward = self.inherited @ self.wards.covariance[self.ward] @ self.inherited.mT
        return self.precincts.covariance + from_ward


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
    precision = (gather @ modes).reshape(count, size, size)
    score = (gather @ table).reshape(count, size, -1)
    scaled = table * np.sqrt(weight)[:, None]
    information = scaled.T @ scaled

    precincts = _condition(precision, score, precinct_variance)
    information -= _flat(score).T @ _flat(precincts.response)
    inherited = np.eye(size) - precincts.covariance @ precision

    precision = sum_by(ward, precision @ inherited, len(ward_variance))
    score = sum_by(ward, inherited.mT @ score, len(ward_variance))
    wards = _condition(precision, score, ward_variance)
    information -= _flat(score).T @ _flat(wards.response)
    return Effects(ward, precincts, wards, inherited, information)


def by_mode(values: FloatArray, group: IntArray, groups: int) -> "csr_array[np.float64]":
    """A sparse matrix, (rows, groups * modes), with each row's values in its group's columns."""
    rows, size = values.shape
    columns = group[:, None] * size + np.arange(size)
    starts = np.arange(rows + 1) * size
    return csr_array((values.ravel(), columns.ravel(), starts), shape=(rows, groups * size))


def sum_by(group: IntArray, values: FloatArray, groups: int) -> FloatArray:
    members = by_mode(np.ones((len(group), 1)), group, groups)
    sums: FloatArray = members.T @ values.reshape(len(group), -1)
    return sums.reshape(groups, *values.shape[1:])


def _condition(precision: FloatArray, score: FloatArray, variance: FloatArray) -> Level:
    covariance = np.linalg.inv(precision + np.eye(variance.shape[1]) / variance[:, None, :])
    return Level(covariance, covariance @ score)


def _flat(blocks: FloatArray) -> FloatArray:
    return blocks.reshape(-1, blocks.shape[-1])
