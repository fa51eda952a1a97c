"""Which precinct of a new list is which of the old, with no map to tell."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from app.elections.directory import Directory, plain
from app.elections.election import Precinct
from app.files.precinct_codes import PrecinctCodes

Names = dict[str, str]  # a ward's precincts: the name of each, by what a voter types

# What shows two wards to be one, the surest first.
_MARKS: tuple[Callable[[str, Names], Hashable], ...] = (
    lambda ward, _: re.sub(r"[\W_]", "", ward),
    lambda _, names: frozenset(names.items()),
    lambda _, names: frozenset(names),
)


def same_precincts(old: Sequence[Precinct], new: Sequence[Precinct]) -> list[int | None]:
    """Each old precinct's position in `new`: by id, or else by its number within its ward."""
    codes, short = PrecinctCodes(new), _directory(old).short_name
    found = codes.find_each([(precinct.id, "") for precinct in old])
    by_id = [found[precinct.id, ""] for precinct in old]
    renamed, taken = _renamed_wards(old, new), set(by_id)
    same = []
    for precinct, index in zip(old, by_id, strict=True):
        if index is None:
            ward = renamed.get(plain(precinct.ward), precinct.ward)
            by_number = codes.find(short(precinct.id), ward)
            same.append(None if by_number in taken else by_number)
        else:
            same.append(index)
    return same


def _renamed_wards(old: Sequence[Precinct], new: Sequence[Precinct]) -> dict[str, str]:
    """Pairs of a ward that has gone and one that has come, where neither has another match."""
    before, after = _wards(old), _wards(new)
    gone = {ward: names for ward, names in before.items() if ward not in after}
    come = {ward: names for ward, names in after.items() if ward not in before}
    renamed = {}
    for mark in _MARKS:
        alike: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, wards in enumerate((gone, come)):
            for ward, names in wards.items():
                alike[mark(ward, names)][side].append(ward)
        for was, now in alike.values():
            if len(was) == len(now) == 1:
                renamed[was[0]] = now[0]
                del gone[was[0]], come[now[0]]
    return renamed


def _wards(precincts: Sequence[Precinct]) -> dict[str, Names]:
    short = _directory(precincts).short_name
    wards: dict[str, Names] = defaultdict(dict)
    for precinct in precincts:
        wards[plain(precinct.ward)][plain(short(precinct.id))] = plain(precinct.name)
    return wards


def _directory(precincts: Sequence[Precinct]) -> Directory:
    return Directory((precinct.id, precinct.ward) for precinct in precincts)
