"""A city's map: a ragged edge, a river, and wards that each have their own street grid."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.cluster.vq import vq
from shapely import Polygon, affinity

from model.arrays import FloatArray, IntArray

KM2_PER_PRECINCT = 0.2
FEWEST_WARDS_WITH_A_RIVER = 8


def draw_map(
    rng: np.random.Generator, precincts: int, wards: int
) -> tuple[tuple[shapely.Geometry, ...], IntArray]:
    """Each precinct's outline in kilometres, and its ward. Wards are numbered from the north."""
    radius = np.sqrt(precincts * KM2_PER_PRECINCT / np.pi)
    banks = [_edge(rng, radius)]
    if wards >= FEWEST_WARDS_WITH_A_RIVER:
        banks = _pieces(banks[0].difference(_river(rng, radius)))[:2]
    ward_counts = _apportion(wards, np.array([bank.area for bank in banks]))
    districts = [
        district
        for bank, count in zip(banks, ward_counts, strict=True)
        for district in _wards(rng, bank, count, radius)
    ]
    districts.sort(key=lambda ward: (-round(3 * ward.centroid.y / radius), ward.centroid.x))
    sizes = _apportion(precincts, rng.uniform(0.7, 1.3, wards))
    outlines = tuple(
        outline
        for district, size in zip(districts, sizes, strict=True)
        for outline in _precincts(rng, district, size)
    )
    return outlines, np.repeat(np.arange(wards), sizes)


def _edge(rng: np.random.Generator, radius: float) -> Polygon:
    angle = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    waves = np.arange(2, 20)[:, None]
    ripples = np.cos(waves * angle + rng.uniform(0, 2 * np.pi, waves.shape)) * 0.25 / waves**1.25
    reach = radius * np.exp(ripples.sum(axis=0))
    return Polygon(np.column_stack([1.1 * reach * np.cos(angle), reach * np.sin(angle) / 1.1]))


def _river(rng: np.random.Generator, radius: float) -> shapely.Geometry:
    along = np.linspace(-2, 2, 120)
    first, second = rng.uniform(0, 2 * np.pi, 2)
    across = 0.2 + 0.15 * np.sin(2.7 * along + first) + 0.05 * np.sin(6.5 * along + second)
    course = shapely.LineString(radius * np.column_stack([across, along]))
    return affinity.rotate(course, rng.uniform(-50, 50), origin=(0, 0)).buffer(0.02 * radius)


def _wards(rng: np.random.Generator, bank: Polygon, count: int, radius: float) -> list[Polygon]:
    """Compact districts, by Lloyd's algorithm; smaller downtown, where people live closer."""
    homes = _points_in(rng, bank, 80 * count)
    density = np.exp(-2.5 * np.hypot(*homes.T) / radius)
    centres = homes[rng.choice(len(homes), count, replace=False, p=density / density.sum())]
    for _ in range(8):
        nearest, _ = vq(homes, centres)
        sums = np.column_stack([np.bincount(nearest, density * x, count) for x in homes.T])
        people = np.bincount(nearest, density, count)[:, None]
        np.divide(sums, people, out=centres, where=people > 0)
    if count == 1:
        return [bank]
    cells = shapely.voronoi_polygons(shapely.multipoints(centres), extend_to=bank)
    return [_pieces(cell.intersection(bank))[0] for cell in shapely.get_parts(cells)]


def _precincts(rng: np.random.Generator, ward: Polygon, count: int) -> list[shapely.Geometry]:
    street_angle = rng.uniform(0, 90)
    squared = affinity.rotate(ward, street_angle, origin=(0, 0))
    blocks = list(_blocks(_points_in(rng, squared, 24 * count), np.array(squared.bounds), count))
    west, south, east, north = np.transpose(blocks)
    outlines = shapely.intersection(shapely.box(west, south, east, north), squared)
    cos, sin = np.cos(np.radians(street_angle)), np.sin(np.radians(street_angle))
    return list(shapely.transform(outlines, lambda xy: xy @ np.array([[cos, -sin], [sin, cos]])))


def _blocks(homes: FloatArray, bounds: FloatArray, count: int) -> Iterator[FloatArray]:
    """Cut a rectangle across its longer side, again and again, into blocks of as many homes."""
    if count == 1:
        yield bounds
        return
    axis = int(np.ptp(homes, axis=0).argmax())
    homes = homes[homes[:, axis].argsort()]
    split = len(homes) * (count // 2) // count
    below, above = bounds.copy(), bounds.copy()
    below[axis + 2] = above[axis] = (homes[split - 1, axis] + homes[split, axis]) / 2
    yield from _blocks(homes[:split], below, count // 2)
    yield from _blocks(homes[split:], above, count - count // 2)


def _points_in(rng: np.random.Generator, area: Polygon, count: int) -> FloatArray:
    points = np.empty((0, 2))
    while len(points) < count:
        tried = rng.uniform(area.bounds[:2], area.bounds[2:], (2 * count, 2))
        points = np.vstack([points, tried[shapely.contains_xy(area, *tried.T)]])
    return points[:count]


def _pieces(land: shapely.Geometry) -> list[Polygon]:
    """Largest first."""
    return sorted(shapely.get_parts(land), key=lambda piece: -piece.area)


def _apportion(total: int, weights: FloatArray) -> IntArray:
    """Whole shares of `total`, each at least one."""
    edges = np.round(np.cumsum(weights) / weights.sum() * (total - len(weights)))
    shares: IntArray = 1 + np.diff(edges, prepend=0).astype(np.int64)
    return shares
