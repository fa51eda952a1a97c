"""Carrying counts from one set of precincts to another, by area where the lines have moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from app.elections.election import Precinct
from app.files.renamed import same_precincts
from model.arrays import FloatArray, IntArray

# Two drawings of one street differ a little. Overlaps below this share of both sides are that.
_SLIVER = 0.03
_MOSTLY = 0.5


@dataclass(frozen=True)
class Crosswalk:
    """Each piece gives a share of an old precinct's voters to a new one."""

    old: IntArray
    new: IntArray
    share: FloatArray
    size: int

    @classmethod
    def between(cls, old: Sequence[Precinct], new: Sequence[Precinct]) -> Self:
        """By overlap where both have a shape, and otherwise by id or number."""
        mapped = all(any(precinct.boundary for precinct in side) for side in (old, new))
        pieces = _overlaps(old, new) if mapped else []
        for index, same in enumerate(same_precincts(old, new)):
            if same is not None and not (old[index].boundary and new[same].boundary):
                pieces.append((index, same, 1.0))
        columns = np.reshape(pieces, (-1, 3)).T
        return cls(columns[0].astype(np.int64), columns[1].astype(np.int64), columns[2], len(new))

    def carry(self, values: FloatArray) -> FloatArray:
        """NaN for a new precinct that lies outside the old map or draws on an unknown count."""
        sums = np.bincount(self.new, values[self.old] * self.share, minlength=self.size)
        reached = np.bincount(self.new, minlength=self.size) > 0
        return np.where(reached, sums.round(2), np.nan)

    def dropped(self, values: FloatArray) -> FloatArray:
        """How much of each old precinct's count `carry` does not deliver."""
        arrives = np.isfinite(self.carry(values))[self.new]
        kept = np.bincount(self.old, self.share * arrives, minlength=len(values))
        return (np.nan_to_num(values) * (1 - kept)).round(2).clip(0)


def valid_shapes(boundaries: Sequence[bytes | None]) -> Any:
    import shapely

    shapes = shapely.from_wkb(np.array(boundaries, dtype=object))
    return shapely.make_valid(shapes, method="structure", keep_collapsed=False)


def _overlaps(old: Sequence[Precinct], new: Sequence[Precinct]) -> list[tuple[int, int, float]]:
    """Voters are taken to be spread evenly over each old precinct."""
    import shapely

    before, after = (valid_shapes([one.boundary for one in side]) for side in (old, new))
    giver, taker = shapely.STRtree(after).query(before, predicate="intersects")
    area = shapely.area(shapely.intersection(before[giver], after[taker]))
    old_area, new_area = shapely.area(before)[giver], shapely.area(after)[taker]
    area[area < _SLIVER * np.minimum(old_area, new_area)] = 0
    # An old precinct that is mostly still on the map keeps all its voters: the rest is river.
    covered = np.bincount(giver, area)[giver]
    whole = np.where(covered > _MOSTLY * old_area, covered, old_area)
    kept = area > 0
    return list(zip(giver[kept], taker[kept], area[kept] / whole[kept], strict=True))
