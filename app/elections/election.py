"""An election: its settings, precincts, history and mail ballots."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from app.elections.directory import Directory
from app.elections.setup import Setup
from model.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Precinct:
    id: str
    ward: str
    name: str = ""
    boundary: bytes | None = None  # a (multi)polygon as WKB, in longitude and latitude


@dataclass(frozen=True, eq=False)
class PastTurnout:
    """One past election, with a value per precinct and NaN where it is unknown."""

    turnout: FloatArray
    mail: FloatArray  # the part of turnout not cast in person on the day


@dataclass(frozen=True, eq=False)
class Mail:
    """Today's registration and mail ballots, with a value per precinct and NaN where unknown."""

    registered: FloatArray
    sent: FloatArray
    returned: FloatArray

    @classmethod
    def unknown(cls, precinct_count: int) -> Self:
        return cls(*np.full((3, precinct_count), np.nan))


@dataclass(frozen=True, eq=False)
class Election:
    """Every array follows the order of `precincts`, which is empty only in a draft."""

    slug: str
    setup: Setup
    precincts: tuple[Precinct, ...]
    mail: Mail
    history: dict[str, PastTurnout] = field(default_factory=dict)  # by label, like "2018 primary"
    # By label: (minute, share of that day's in-person vote cast by then), in order of time.
    past_days: dict[str, tuple[tuple[int, float], ...]] = field(default_factory=dict)

    @cached_property
    def wards(self) -> tuple[str, ...]:
        """Ward names, in reading order: 2 before 10."""
        names = {precinct.ward for precinct in self.precincts}
        return tuple(sorted(names, key=lambda name: (name.isdecimal() and name.zfill(20)) or name))

    @cached_property
    def precinct_index(self) -> dict[str, int]:
        return {precinct.id: index for index, precinct in enumerate(self.precincts)}

    @cached_property
    def ward_of_precinct(self) -> IntArray:
        """Each precinct's index in `wards`."""
        index = {ward: position for position, ward in enumerate(self.wards)}
        return np.array([index[precinct.ward] for precinct in self.precincts], dtype=np.int64)

    @cached_property
    def directory(self) -> Directory:
        names = {precinct.id: precinct.name for precinct in self.precincts if precinct.name}
        return Directory(((precinct.id, precinct.ward) for precinct in self.precincts), names)

    @cached_property
    def has_map(self) -> bool:
        return any(precinct.boundary for precinct in self.precincts)

    def ward_of(self, precinct_id: str) -> str:
        return self.precincts[self.precinct_index[precinct_id]].ward

    def by_ward(self, values: FloatArray) -> FloatArray:
        """Sum a value per precinct into wards; NaN for a ward with any value unknown."""
        sums = np.bincount(self.ward_of_precinct, values, minlength=len(self.wards))
        return sums.astype(np.float64)

    def with_setup(self, **changes: object) -> Self:
        return replace(self, setup=Setup.from_fields(self.setup.model_dump() | changes, "Settings"))


@dataclass(frozen=True, eq=False)
class Results:
    """True in-person counts by precinct, NaN where unknown. Only scoring may read them."""

    turnout: FloatArray
    hourly: dict[int, FloatArray] = field(default_factory=dict)  # by minute
