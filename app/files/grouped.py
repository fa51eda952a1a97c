"""Tables that name a precinct or a ward once, for several rows."""

from collections.abc import Callable
from dataclasses import replace

from app.files.headings import is_total
from app.files.layout import method_meant
from app.files.table import Table

_SAMPLE_ROWS = 300


def unstacked(table: Table) -> Table:
    """Where a precinct's name heads rows of voting methods, the methods get their own column."""
    top = table.rows[:_SAMPLE_ROWS]
    methods = [row for row in top if any(row[1:]) and method_meant(row[0])]
    headings = [row for row in top if not any(row[1:])]
    if not headings or len(methods) < len(top) / 4 or len(methods) < len(headings) / 2:
        return table
    rows, numbers, precinct = [], [], ""
    for number, (label, *counts) in zip(table.row_numbers, table.rows, strict=True):
        if not any(counts):
            precinct = label
            continue
        names_another_place = is_total(label) and label.casefold() != "total"
        rows.append([label, *counts, ""] if names_another_place else [precinct, *counts, label])
        numbers.append(number)
    return replace(table, header=[*table.header, "Voting method"], rows=rows, row_numbers=numbers)


def filled_down(cells: list[str], keys: list[str], continues: Callable[[str], bool]) -> list[str]:
    """Merged cells: a blank takes the value above, if its row's key is new to that group.

    So a block of totals under the last group stays out of it.
    """
    filled, above, seen = [], "", set[str]()
    for cell, key in zip(cells, keys, strict=True):
        if cell or key in seen or not continues(key):
            above, seen = cell, (seen if cell == above else set())
        seen.add(key)
        filled.append(above)
    return filled
