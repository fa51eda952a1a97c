"""Matching the ways that files write a precinct to the election's own ids."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from app.elections.directory import Directory, plain
from app.elections.election import Precinct
from app.files.codes import bare_numbers

_PRECINCT_WORDS = {"precinct", "pct", "division", "div", "no"}


def _tokens(text: str) -> tuple[str, ...]:
    """("1", "7") for "01-07"."""
    return tuple(re.findall(r"\d+|[^\W\d_]+", plain(re.sub(r"^(\d+)\.0$", r"\1", text))))


class PrecinctCodes:
    """Finds 0507 as "0507", "507", "05-07", "Ward 5 Div 7", by its name, or as "5" and "7"."""

    def __init__(self, precincts: Sequence[Precinct]) -> None:
        self._precincts = precincts
        self._exact = {precinct.id: index for index, precinct in enumerate(precincts)}
        self._loose: list[dict[tuple[str, ...], int | None]] = []

    def find(self, code: str, ward: str = "") -> int | None:
        """The precinct's position, or None if the code names none, or more than one."""
        if not ward and code in self._exact:
            return self._exact[code]
        by_id, by_pair, by_name = self._loose or self._index()
        tokens = _tokens(code)
        digits = tuple(token for token in tokens if token.isdecimal())
        if ward:
            within = _tokens(ward)
            whole = self.find(code)
            if whole is not None and _tokens(self._precincts[whole].ward) != within:
                whole = None
            numbered = tuple(token for token in within if token.isdecimal())
            options = [by_pair.get(within + tokens), whole, by_name.get(within + tokens)]
            if numbered and digits and _PRECINCT_WORDS.issuperset(set(tokens) - set(digits)):
                options.append(by_pair.get(numbered + digits))
        else:
            options = [by_id.get(tokens), by_pair.get(tokens), by_name.get(tokens)]
            options.append(by_pair.get(digits) if len(digits) == 2 else None)
        return next((index for index in options if index is not None), None)

    def find_each(self, pairs: Collection[tuple[str, str]]) -> dict[tuple[str, str], int | None]:
        """For a file's codes and wards. Where most say so, "Precinct 7" is also 7."""
        bare = bare_numbers(code for code, _ in pairs)
        has_wards = len({precinct.ward for precinct in self._precincts}) > 1
        found = {pair: self.find(*pair) for pair in pairs}
        for (code, ward), index in found.items():
            is_a_ward = has_wards and not ward and code.casefold().startswith("ward")
            if index is None and code in bare and not is_a_ward:
                found[code, ward] = self.find(bare[code], ward)
        return found

    def _index(self) -> list[dict[tuple[str, ...], int | None]]:
        short = Directory((precinct.id, precinct.ward) for precinct in self._precincts).short_name
        self._loose = [
            self._unique(lambda precinct: [precinct.id]),
            self._unique(
                lambda one: [f"{one.ward} {short(one.id)}", "".join(re.findall(r"\w", one.id))]
            ),
            self._unique(lambda one: [one.name, f"{one.ward} {one.name}"] if one.name else []),
        ]
        return self._loose

    def _unique(
        self, spellings: Callable[[Precinct], Iterable[str]]
    ) -> dict[tuple[str, ...], int | None]:
        found: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for index, precinct in enumerate(self._precincts):
            for tokens in filter(None, map(_tokens, spellings(precinct))):
                found[tokens].add(index)
        return {tokens: min(one) if len(one) == 1 else None for tokens, one in found.items()}
