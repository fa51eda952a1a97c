"""Finding wards and precincts by the names that people give them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from app.text import folded

_SEPARATORS = " -_./:"


def plain(text: str) -> str:
    """Text without the differences that nobody means: width, case, spacing, leading zeros."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", folded(text))


def _loose(text: str) -> str:
    """Without accents, or the punctuation and spaces that follow a letter."""
    letters = unicodedata.normalize("NFD", plain(text))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"(?<=[^\W\d])[ .,'’/-]+", "", unaccented)


def _only_match(name: str, loose_names: Iterable[tuple[str, str]]) -> str | None:
    wanted = _loose(name)
    found = [key for key, loose in loose_names if wanted and loose == wanted]
    return found[0] if len(found) == 1 else None


def _short_names(ward: str, ids: list[str]) -> list[str]:
    """A ward's precinct ids without the ward, unless that would leave two alike or one empty."""
    bare = re.escape(ward.lstrip("0") or ward)
    prefix = re.compile(f"0*{bare}" if ward.isdecimal() else re.escape(ward), re.IGNORECASE)
    matches = [prefix.match(precinct_id) for precinct_id in ids]
    short = [match.string[match.end() :].lstrip(_SEPARATORS) for match in matches if match]
    distinct = len({plain(name) for name in short if name}) == len(ids)
    return [(name.isdecimal() and str(int(name))) or name for name in (short if distinct else ids)]


class Directory:
    def __init__(
        self, precincts: Iterable[tuple[str, str]], names: Mapping[str, str] | None = None
    ) -> None:
        """Index (precinct id, ward) pairs, and any names that precincts have, by id."""
        self._names = names or {}
        ids_by_ward: dict[str, list[str]] = defaultdict(list)
        for precinct_id, ward in precincts:
            ids_by_ward[ward].append(precinct_id)
        self._wards = {plain(ward): ward for ward in ids_by_ward}
        self._precincts: dict[str, dict[str, str]] = {}
        self._short: dict[str, str] = {}
        self._ids = dict(ids_by_ward)
        for ward, ids in ids_by_ward.items():
            short = dict(zip(ids, _short_names(ward, ids), strict=True))
            self._short |= short
            self._precincts[ward] = {plain(name): id_ for id_, name in short.items()}

    def ward(self, name: str) -> str | None:
        return self._wards.get(plain(name)) or _only_match(name, self._loose_wards)

    @cached_property
    def _loose_wards(self) -> list[tuple[str, str]]:
        return [(ward, _loose(ward)) for ward in self._ids]

    def precinct(self, ward: str, name: str) -> str | None:
        """The id of the precinct that a voter in `ward` calls `name`: its short name, or its id."""
        whole_id = name if name in self._ids[ward] else None
        return self._precincts[ward].get(plain(name), whole_id)

    def named(self, ward: str, name: str) -> str | None:
        """The id of the one precinct in `ward` with that name, accents and punctuation aside."""
        return _only_match(name, ((id_, self._loose_names.get(id_, "")) for id_ in self._ids[ward]))

    @cached_property
    def _loose_names(self) -> dict[str, str]:
        return {id_: _loose(name) for id_, name in self._names.items()}

    def short_name(self, precinct_id: str) -> str:
        """What a voter types: 7 for precinct 0507 of ward 05."""
        return self._short[precinct_id]

    def precincts_in(self, ward: str) -> list[str]:
        return self._ids[ward]


def ward_name(ward: str) -> str:
    """A ward as people write it: 5 for 05."""
    return (ward.lstrip("0") or ward) if ward.isdecimal() else ward
