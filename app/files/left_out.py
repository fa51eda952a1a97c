"""Rows of a file that were not counted, kept so that they can be listed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from app.files.headings import is_total


@dataclass(frozen=True)
class LeftOut:
    row: int
    text: str
    reason: str
    count: float = 0.0


def not_a_precinct(code: str, heading: str) -> str:
    """The reason, or "" if the code may be one."""
    if not any(map(str.isalnum, code)):
        return "no id"
    if code.casefold() == heading.casefold():
        return "a repeated header"
    return "a total" if is_total(code) else ""


def row_text(row: list[str]) -> str:
    return ", ".join(cell[:40] for cell in row[:4] if cell)


def row_ranges(rows: Sequence[LeftOut]) -> str:
    """ "2 to 5, 9"."""
    groups = groupby(enumerate(rows), key=lambda pair: pair[1].row - pair[0])
    runs = ([one.row for _, one in group] for _, group in groups)
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
