"""Reading anyone's yes/no forecasts, with their outcomes, for the upset test."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from app.elections.directory import plain
from app.errors import InputError
from app.files.table import Table, heading_key, read_table
from model.arrays import BoolArray, FloatArray

_OUTCOMES = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "won", "win", "w"], 1.0),
    **dict.fromkeys(["0", "false", "f", "no", "n", "lost", "lose", "loss", "l"], 0.0),
    **dict.fromkeys(["", "-", "na", "n/a", "#n/a", "nan", "null"], np.nan),
}
_ROUNDING = 0.02  # published chances are rounded, so a race's may add up to a little over one


@dataclass(frozen=True)
class Layout:
    """Which columns and rows to read. Several columns are candidates on the same side."""

    probability: Sequence[str] = ("probability",)
    outcome: Sequence[str] = ("outcome",)
    where: Sequence[str] = ()  # each COLUMN=VALUE or COLUMN!=VALUE
    race: Sequence[str] = ()  # the columns that together name a race, if it has several rows
    side: str | None = None  # within a race, rows with the same side are added together
    percent: bool = False


@dataclass(frozen=True, eq=False)
class Forecasts:
    probability: FloatArray
    outcome: BoolArray
    undecided: int  # left out for having no outcome yet


def read_forecasts(data: bytes, name: str, layout: Layout) -> Forecasts:
    if layout.side and not layout.race:
        raise InputError("--side needs --race, to say which rows belong together.")
    expected = [heading_key(heading) for heading in (*layout.probability, *layout.outcome)]
    whole = read_table(data, name, expect=expected)
    table = _filtered(whole, layout.where)
    chances = [
        _probabilities(table, _column(table, one, "--probability"), whole, layout.percent)
        for one in layout.probability
    ]
    outcomes = [_outcomes(table, _column(table, one, "--outcome")) for one in layout.outcome]
    won = np.fmax.reduce(outcomes)
    chance = np.where(np.isnan(chances).all(axis=0), np.nan, np.nansum(chances, axis=0))
    for index in np.flatnonzero(np.isnan(chance) & ~np.isnan(won)).tolist():
        raise table.error(index, "has an outcome but no probability.")
    for index in np.flatnonzero(chance > 1 + _ROUNDING).tolist():
        raise table.error(index, "the probabilities add up to more than one.")
    given = np.flatnonzero(~np.isnan(chance))
    chance, won = chance[given], won[given]
    if layout.race:
        chance, won = _by_race(table.only(given.tolist()), layout, chance, won)
    decided = ~np.isnan(won)
    if not decided.any():
        raise InputError(f"{name}: has no forecast with an outcome.")
    return Forecasts(np.minimum(chance[decided], 1), won[decided] == 1, int((~decided).sum()))


def _column(table: Table, heading: str, option: str) -> int:
    if table.header.count(heading) == 1:
        return table.header.index(heading)
    try:
        return table.require(heading_key(heading))
    except InputError as error:
        raise InputError(f"{error} Choose the column with {option}.") from None


def _filtered(table: Table, conditions: Sequence[str]) -> Table:
    """A row must match every column named, by any of the values given for it."""
    values: dict[tuple[int, bool], set[str]] = defaultdict(set)
    for condition in conditions:
        match = re.fullmatch(r"([^=]+?)(!?)=(.*)", condition)
        if match is None:
            raise InputError(f"--where: {condition!r} is not COLUMN=VALUE or COLUMN!=VALUE.")
        values[_column(table, match[1].strip(), "--where"), not match[2]].add(plain(match[3]))
    for (column, wanted), given in values.items():
        texts = table.texts(column)
        kept = {text for text in set(texts) if (plain(text) in given) == wanted}
        if not kept:
            found = ", ".join(text[:40] for text in list(dict.fromkeys(texts))[:12])
            raise InputError(
                f"{table.name}: --where leaves no row. {table.header[column]}: {found}."
            )
        table = table.only([index for index, text in enumerate(texts) if text in kept])
    return table


def _outcomes(table: Table, column: int) -> FloatArray:
    texts = table.texts(column)
    meaning = {text: _OUTCOMES.get(re.sub(r"[.,]0+$", "", plain(text))) for text in set(texts)}
    for index, text in enumerate(texts):
        if meaning[text] is None:
            problem = (
                f"{text[:40]!r} is not an outcome. Write 1 or 0, yes or no, or leave it blank."
            )
            raise table.error(index, f"{table.header[column]}: {problem}")
    return np.array([meaning[text] for text in texts], dtype=np.float64)


def _probabilities(table: Table, column: int, whole: Table, percent: bool) -> FloatArray:
    heading, values = table.header[column], table.numbers(column)
    bare = np.array(["%" not in text for text in table.texts(column)], dtype=bool)
    if (
        percent
        or re.search(r"%|percent|pct", heading.casefold())
        or _are_percentages(whole, column)
    ):
        values[bare] /= 100
    for index in np.flatnonzero(values > 1).tolist():
        raise table.error(
            index,
            f"{heading}: {table.rows[index][column]} is more than certain. "
            "Write 0 to 1, or 0% to 100%, or give --percent if all are percentages.",
        )
    return values


def _are_percentages(table: Table, column: int) -> bool:
    """Judged on every row, filtered out or not. One stray 45 among fractions is a mistake."""
    values = np.full(len(table.rows), np.nan)
    for index, text in enumerate(table.texts(column)):
        with suppress(ValueError):
            values[index] = float(text.replace(",", "."))
    above_one, fractions = np.sum(values > 1), np.sum((values > 0) & (values < 1))
    return bool(above_one > fractions or (above_one >= 3 and above_one >= fractions / 4))


def _by_race(
    table: Table, layout: Layout, chance: FloatArray, won: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """One forecast for each race: that its likeliest side wins."""
    names = zip(*(table.texts(_column(table, one, "--race")) for one in layout.race), strict=True)
    sides = table.texts(_column(table, layout.side, "--side") if layout.side else None)
    races: dict[tuple[str, ...], dict[str | int, list[int]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for index, (name, side) in enumerate(zip(names, sides, strict=True)):
        if not any(name):
            raise table.error(index, "names no race.")
        races[tuple(map(plain, name))][plain(side) or index].append(index)
    # As lists: a race has a few rows, for which numpy's overhead is most of the time.
    chances, wins, blank = chance.tolist(), (won == 1).tolist(), np.isnan(won).tolist()
    forecasts = []
    for race in races.values():
        rows = [row for side in race.values() for row in side]
        winners = sum(wins[row] for row in rows)
        if sum(chances[row] for row in rows) > 1 + _ROUNDING or winners > 1:
            raise table.error(
                max(rows),
                "this race has more than one winner, or probabilities that add up to more than "
                "one. Keep one forecast of it with --where, or add a column to --race.",
            )
        totals = [sum(chances[row] for row in side) for side in race.values()]
        favourite = list(race.values())[totals.index(max(totals))]
        decided = winners or not any(blank[row] for row in favourite)
        forecasts.append((max(totals), any(wins[row] for row in favourite) if decided else np.nan))
    probability, outcome = np.reshape(forecasts, (-1, 2)).T
    return probability, outcome
