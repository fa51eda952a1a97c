"""Adding up an official file by precinct, and saying which rows were left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.elections.election import Precinct
from app.errors import InputError
from app.files.codes import read_codes
from app.files.grouped import filled_down
from app.files.headings import is_total, says
from app.files.layout import METHODS, ROLLS, VOTES, Layout, Role, ballots_beside_candidates
from app.files.left_out import LeftOut, not_a_precinct, row_text
from app.files.numbers import BadNumber, is_number, read_numbers
from app.files.precinct_codes import PrecinctCodes
from app.files.redrawn import Crosswalk
from app.files.table import Table
from model.arrays import FloatArray, IntArray

UNKNOWN_PRECINCT = "not in the list of precincts"


@dataclass(frozen=True)
class Tally:
    counts: dict[Role, FloatArray]  # only what the file gives; NaN for a precinct without it
    left_out: list[LeftOut]
    other_races: int  # rows

    @property
    def totals(self) -> dict[Role, int]:
        return {role: round(np.nansum(counts)) for role, counts in self.counts.items()}

    @property
    def precincts(self) -> int:
        return int(np.isfinite(list(self.counts.values())).any(axis=0).sum())

    @property
    def unplaced(self) -> list[LeftOut]:
        """Rows that hold a count, for a precinct that the election does not have."""
        return [row for row in self.left_out if row.reason == UNKNOWN_PRECINCT and row.count]

    def carried(self, crosswalk: Crosswalk) -> "Tally":
        carried = {role: crosswalk.carry(counts) for role, counts in self.counts.items()}
        return replace(self, counts=carried)


def tally(
    table: Table, layout: Layout, precincts: Sequence[Precinct], wanted: Sequence[Role]
) -> Tally:
    """The file's counts of the `wanted` kinds."""
    _check(table, layout, wanted)
    all_rows = len(table.rows)
    if (race := layout.column(Role.RACE)) is not None:
        table = table.only([i for i, row in enumerate(table.rows) if row[race] in layout.races])
    places, reasons = _sort_rows(table, layout, precincts)
    kept = [index for index, reason in enumerate(reasons) if not reason]
    if not kept:
        example = f", like {row_text(table.rows[0])!r}," if table.rows else ""
        raise InputError(
            f"{table.name}: no row{example} names one of this election's precincts, "
            f"like {precincts[0].id!r}. Check which column holds the precinct."
        )
    rows, place = table.only(kept), np.array([places[index] for index in kept], dtype=np.int64)
    values = {
        role: _added([rows.numbers(column) for column in layout.columns(role)])
        for role in wanted
        if layout.columns(role)
    }
    if Role.BALLOTS in values and ballots_beside_candidates(table, layout):
        values[Role.BALLOTS] = _without_repeats(rows, layout, place, values[Role.BALLOTS])
    if Role.BALLOTS in values and layout.columns(Role.METHOD):
        values = _by_method(rows, layout, values[Role.BALLOTS]) | values
    counts = {role: _sums(place, value, len(precincts)) for role, value in values.items()}
    for role in set(ROLLS) & set(values):
        counts[role] = _counted_once(rows, layout, place, values[role], len(precincts))
    shown = layout.columns(next(role for role in wanted if layout.columns(role)))
    left_out = [
        LeftOut(number, row_text(row), reason, _row_count(row, shown))
        for number, row, reason in zip(table.row_numbers, table.rows, reasons, strict=True)
        if reason
    ]
    _complete(counts, rows, place)
    if Role.BALLOTS in counts and not np.nansum(counts[Role.BALLOTS]):
        raise InputError(f"{table.name}: its precincts have no ballots. Check the count's column.")
    ordered = {role: counts[role] for role in wanted if role in counts}
    return Tally(ordered, left_out, all_rows - len(table.rows))


def _check(table: Table, layout: Layout, wanted: Sequence[Role]) -> None:
    for role in (Role.PRECINCT, Role.WARD, Role.METHOD, Role.RACE):
        if len(layout.columns(role)) > 1:
            raise InputError(f"{table.name}: choose only one column as the {role}.")
    if not table.rows:
        raise InputError(f"{table.name}: has no rows below its header.")
    if not layout.columns(Role.PRECINCT):
        raise InputError(f"{table.name}: choose the column that holds the precinct.")
    needed = (Role.BALLOTS, Role.IN_PERSON) if Role.BALLOTS in wanted else ROLLS
    if not any(map(layout.columns, needed)):
        kinds = " or ".join(role.replace("_", " ") for role in needed)
        raise InputError(f"{table.name}: choose the columns that hold the count ({kinds}).")


def _sort_rows(
    table: Table, layout: Layout, precincts: Sequence[Precinct]
) -> tuple[list[int | None], list[str]]:
    """Each row's precinct, and the reason to leave it out, or ""."""
    column, finder = layout.columns(Role.PRECINCT)[0], PrecinctCodes(precincts)
    codes, wards = read_codes(table, column), read_codes(table, layout.column(Role.WARD))
    methods = table.texts(layout.column(Role.METHOD))
    codes = filled_down(codes, methods, lambda method: method in layout.methods)
    if any(wards) and not all(wards):
        keys = [
            f"{code}\n{method}" if code else "" for code, method in zip(codes, methods, strict=True)
        ]
        wards = filled_down(wards, keys, bool)
    pairs = list(zip(codes, wards, strict=True))
    found = finder.find_each({pair for pair in set(pairs) if not is_total(pair[0])})
    places = [found.get(pair) for pair in pairs]
    subtotals = _subtotals(table, layout, places)
    first_seen: dict[tuple[str, ...], int] = {}
    reasons = []
    for index, row in enumerate(table.rows):
        first = first_seen.setdefault((*pairs[index], *row), index)
        if places[index] is None:
            reasons.append(not_a_precinct(codes[index], table.header[column]) or UNKNOWN_PRECINCT)
        elif layout.methods.get(methods[index]) == Role.IGNORED or index in subtotals:
            reasons.append("a subtotal, or a method that is not counted")
        else:
            reasons.append("" if first == index else "an exact copy of an earlier row")
    return places, reasons


def _subtotals(table: Table, layout: Layout, places: list[int | None]) -> set[int]:
    """Rows that say Total where their precinct's other rows name a party or a candidate."""
    subtotals = set()
    for column in range(len(table.header))[:20]:
        if layout.roles.get(column, Role.IGNORED) == Role.IGNORED:
            cells = table.texts(column)
            if totals := set(filter(is_total, set(cells))):
                rows = list(enumerate(zip(places, cells, strict=True)))
                itemised = {place for _, (place, cell) in rows if cell not in totals}
                subtotals |= {
                    i for i, (place, cell) in rows if cell in totals and place in itemised
                }
    return subtotals


def _by_method(rows: Table, layout: Layout, ballots: FloatArray) -> dict[Role, FloatArray]:
    cells = rows.texts(layout.column(Role.METHOD))
    for value in dict.fromkeys(cells):
        if layout.methods.get(value) not in METHODS:
            raise rows.error(cells.index(value), f"say which voting method {value[:40]!r} is.")
    methods = np.array([layout.methods[cell] for cell in cells])
    if Role.IN_PERSON not in methods:
        raise InputError(f"{rows.name}: none of its voting methods is marked as in person.")
    return {role: np.where(methods == role, ballots, 0) for role in METHODS if role in methods}


def _added(columns: list[FloatArray]) -> FloatArray:
    """A blank beside a number is zero; nothing but blanks is unknown."""
    return np.where(np.isnan(columns).all(axis=0), np.nan, np.nansum(columns, axis=0))


def _sums(place: IntArray, values: FloatArray, size: int) -> FloatArray:
    known = np.isfinite(values)
    sums = np.bincount(place[known], values[known], minlength=size)
    return np.where(np.bincount(place[known], minlength=size) > 0, sums, np.nan)


def _without_repeats(
    rows: Table, layout: Layout, place: IntArray, ballots: FloatArray
) -> FloatArray:
    """Ballots cast may be repeated beside each candidate, for the precinct or for each race."""
    groups = place
    for role in (Role.METHOD, Role.RACE):
        groups = _first_alike(groups, rows.texts(layout.column(role)))
        if (once := _once_each(groups, ballots)) is not None:
            return once
    return ballots


def _first_alike(groups: IntArray, cells: Sequence[str]) -> IntArray:
    """For each row, the first row of its group that has the same cell."""
    _, cell = np.unique(cells, return_inverse=True)
    _, first, alike, _ = np.unique_all(groups * (cell.max() + 1) + cell)
    return first[alike]


def _once_each(first: IntArray, values: FloatArray) -> FloatArray | None:
    """With the repeats set to zero, or None unless every row repeats its `first`."""
    if not np.array_equal(values, values[first], equal_nan=True):
        return None
    return np.where(first == np.arange(len(values)), values, 0)


def _counted_once(
    rows: Table, layout: Layout, place: IntArray, values: FloatArray, size: int
) -> FloatArray:
    """Registration is repeated on each of a precinct's rows, unless it is split, as by party."""
    most = np.full(size, np.nan)
    np.fmax.at(most, place, values)
    if ((values == most[place]) | ~(values > 0)).all():
        return most
    methods = np.array(rows.texts(layout.column(Role.METHOD)))
    if party := [column for column, heading in enumerate(rows.header) if says(heading, "party")]:
        first = _first_alike(_first_alike(place, methods.tolist()), rows.texts(party[0]))
        values = values if (once := _once_each(first, values)) is None else once
    by_method = [_sums(place[methods == one], values[methods == one], size) for one in set(methods)]
    largest: FloatArray = np.fmax.reduce(by_method)
    return largest


def _complete(counts: dict[Role, FloatArray], rows: Table, place: IntArray) -> None:
    """Work out all ballots from the methods, or in-person ballots from the others."""
    parts = [counts[role] for role in METHODS if role in counts]
    if not parts or not set(VOTES) & set(counts):
        return
    ballots = counts.setdefault(Role.BALLOTS, _added(parts))
    for index in np.flatnonzero((_added(parts) > ballots + 0.01)[place])[:1]:
        raise rows.error(int(index), "its voting methods add up to more than all its ballots.")
    if Role.IN_PERSON not in counts and Role.MAIL in counts:
        provisional = np.nan_to_num(counts.get(Role.PROVISIONAL, 0))
        counts[Role.IN_PERSON] = ballots - counts[Role.MAIL] - provisional


def _row_count(row: list[str], columns: list[int]) -> float:
    try:
        return float(read_numbers([row[c] for c in columns if is_number(row[c])]).sum())
    except BadNumber:
        return 0.0
