"""A smooth effect shared by precincts that lie close together and have moved together before."""

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Place

LANDMARKS = 80
_REACH_ON_MAP = 0.8  # in root-mean-square radii of the city
_REACH_IN_TRAITS = 4.0


def neighbour_factors(place: Place, traits: FloatArray) -> FloatArray:
    """Nyström factors F, with F F' near exp(-distance) between precincts."""
    points = _unit_spread(traits) / _REACH_IN_TRAITS
    if place.position is not None and np.isfinite(place.position).any():
        points = np.hstack(
            [points, _unit_spread(_positions(place.position, place)) / _REACH_ON_MAP]
        )
    landmarks = _landmarks(points)
    kernel = np.exp(-np.sqrt(_squared_distances(points, landmarks)))
    values, vectors = np.linalg.eigh(np.exp(-np.sqrt(_squared_distances(landmarks, landmarks))))
    kept = values > 1e-6
    factors: FloatArray = kernel @ (vectors[:, kept] / np.sqrt(values[kept]))
    return factors


def _positions(position: FloatArray, place: Place) -> FloatArray:
    """A precinct without a boundary sits in the middle of its ward, or else of the city."""
    known = np.isfinite(position.sum(axis=1))
    centred = np.where(known[:, None], position - position[known].mean(axis=0), 0)
    middles = _means_by(place.ward, centred, known.astype(float))
    return np.where(known[:, None], centred, middles[place.ward])


def _landmarks(points: FloatArray) -> FloatArray:
    """A few rounds of k-means, from evenly spaced rows."""
    rows = np.unique(np.linspace(0, len(points) - 1, LANDMARKS).astype(int))
    landmarks: FloatArray = points[rows]
    for _ in range(3):
        nearest = _squared_distances(points, landmarks).argmin(axis=1)
        cluster = np.unique(nearest, return_inverse=True)[1]
        landmarks = _means_by(cluster, points, np.ones(len(points)))
    return landmarks


def _means_by(group: IntArray, points: FloatArray, counted: FloatArray) -> FloatArray:
    sums = np.column_stack([np.bincount(group, column * counted) for column in points.T])
    means: FloatArray = sums / np.maximum(np.bincount(group, counted), 1)[:, None]
    return means


def _unit_spread(points: FloatArray) -> FloatArray:
    centred: FloatArray = points - points.mean(axis=0)
    return centred / max(float(np.sqrt(centred.var(axis=0).sum())), 1e-9)


def _squared_distances(a: FloatArray, b: FloatArray) -> FloatArray:
    squared: FloatArray = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    return np.maximum(squared, 0)
