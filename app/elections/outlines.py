"""Precincts and wards as simplified SVG paths."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.elections.derived import per_election
from app.elections.election import Election

Shapes = NDArray[Any]  # of shapely geometries

# In drawing units: how far a simplified edge may stray, and the widest gap between two precincts
# that is a surveying error rather than a river.
TOLERANCE = 2.0
SLIVER = 1.5


@dataclass(frozen=True)
class Outline:
    path: str  # to be filled with fill-rule: evenodd
    x: int  # a point well inside, for a label
    y: int
    room: int  # from that point to the nearest edge
    box: tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class Outlines:
    """North is up. A place with no boundary, or one too small to draw, has no entry."""

    width: int
    height: int
    precincts: dict[str, Outline]
    wards: dict[str, Outline]


@per_election
def outlines_of(election: Election, size: int = 1600, ward: str | None = None) -> Outlines | None:
    """The whole place, or one ward, on a grid whose longer side is `size` (larger is finer).

    None where there is nothing to draw. The first call is slow, so make it in a thread.
    """
    import shapely

    precincts = [one for one in election.precincts if one.boundary and ward in (None, one.ward)]
    boundaries = np.array([one.boundary for one in precincts], dtype=object)
    shapes = _areas(shapely.from_wkb(boundaries))
    drawn = ~shapely.is_empty(shapes)
    if not drawn.any():
        return None
    precincts = [one for one, has_area in zip(precincts, drawn, strict=True) if has_area]
    shapes = _on_grid(shapes[drawn], size)
    wards = np.array([one.ward for one in precincts])
    names = [name for name in election.wards if name in wards]
    # Simplified together, neighbours keep their common edge.
    simple = _areas(shapely.coverage_simplify(shapes, TOLERANCE))
    merged = np.array([_merged(simple[wards == name]) for name in names], dtype=object)
    _, _, width, height = shapely.total_bounds(shapes)
    return Outlines(
        width=max(round(width), 1),
        height=max(round(height), 1),
        precincts=_outlines([one.id for one in precincts], simple),
        wards=_outlines(names, merged),
    )


def _areas(shapes: Shapes) -> Shapes:
    """Valid polygons, without the lines that a collapsed one leaves."""
    import shapely

    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def _on_grid(shapes: Shapes, size: int) -> Shapes:
    import shapely

    points = shapely.get_coordinates(shapes)
    # Measured from one of its own points, a place that spans the 180th meridian stays whole.
    points[:, 0] = (points[:, 0] - points[0, 0] + 180) % 360
    points *= [np.cos(np.radians(points[:, 1].mean())), -1]
    points -= points.min(axis=0)
    return np.asarray(shapely.set_coordinates(shapes.copy(), points * size / points.max()))


def _merged(precincts: Shapes) -> object:
    import shapely

    grown = shapely.union_all(precincts).buffer(SLIVER, join_style="mitre")
    return grown.buffer(-SLIVER, join_style="mitre").simplify(TOLERANCE / 4)


def _outlines(names: list[str], shapes: Shapes) -> dict[str, Outline]:
    import shapely

    outlines = {}
    for name, shape in zip(names, shapes, strict=True):
        path = "".join(map(_ring_path, shapely.get_rings(shapely.get_parts(shape))))
        if path:
            left, top, right, bottom = map(round, shape.bounds)
            radius = shapely.maximum_inscribed_circle(shape, TOLERANCE)
            x, y = map(round, radius.coords[0])
            box = (left, top, right - left, bottom - top)
            outlines[name] = Outline(path, x, y, round(radius.length), box)
    return outlines


def _ring_path(ring: Any) -> str:
    """In whole-number steps, which compress far better than positions."""
    points = np.rint(ring.coords).astype(int)[:-1]
    steps = np.diff(points, axis=0)
    steps = steps[steps.any(axis=1)]
    if len(steps) < 2:
        return ""
    moves = " ".join(map(str, steps.ravel().tolist())).replace(" -", "-")
    return f"M{points[0, 0]} {points[0, 1]}l{moves}z"
