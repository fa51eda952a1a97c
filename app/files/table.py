"""The one reader of tables, from CSV or xlsx as people save them, and the one CSV writer."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice

from app.errors import InputError
from app.files import limits, workbook
from app.files.numbers import BadNumber, read_numbers
from model.arrays import FloatArray

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # rows that are not empty
# What a spreadsheet would run, and what would otherwise lose its apostrophe when read back.
_NEEDS_APOSTROPHE = re.compile(r"[=+\-@＝＋－＠']")
_HAS_APOSTROPHE = re.compile(r"'\s*[=+\-@＝＋－＠'\d]")

Row = tuple[int, list[str]]


def heading_key(heading: str) -> str:
    """ "mail_sent" for "Mail Sent", and "ward" for "Ward (1 - 66)"."""
    unbracketed = re.sub(r"\([^()]*\)", " ", unicodedata.normalize("NFKC", heading))
    return "_".join(re.findall(r"[^\W_]+", unbracketed.casefold()))


@dataclass(frozen=True)
class Table:
    """Cells are trimmed text, and every row is as wide as the header."""

    name: str
    header: list[str]
    rows: list[list[str]]
    row_numbers: list[int]  # as a spreadsheet shows them
    row_word: str = "row"
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all that its workbook has

    def find(self, *names: str) -> int | None:
        """The position of the column with the first of these heading keys that the table has."""
        keys = [heading_key(heading) for heading in self.header]
        name = next((name for name in names if name in keys), None)
        if name is not None and keys.count(name) > 1:
            raise InputError(f"{self.name}: two columns are headed {name!r}. Remove one.")
        return None if name is None else keys.index(name)

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            found = self.listed(range(len(self.header)))
            raise InputError(f"{self.name}: no column is headed {names[0]!r}. Found: {found}.")
        return column

    def listed(self, columns: Sequence[int]) -> str:
        """The first few of these columns' headings, for a message."""
        return ", ".join(repr(self.heading(column)[:60]) for column in columns[:12])

    def named(self, text: str) -> list[int]:
        """The columns that a person means by a heading, the start of several, or a number."""
        wanted, columns = " ".join(text.casefold().split()), range(len(self.header))
        headings = [self.heading(column).casefold() for column in columns]
        found = [column for column in columns if wanted in (headings[column], str(column + 1))]
        found = found or [column for column in columns if headings[column].startswith(wanted)]
        return found if wanted and found else [self.require(text)]

    def heading(self, column: int) -> str:
        """A column's heading on one line."""
        return " ".join(self.header[column].split()) or f"Column {column + 1}"

    def texts(self, column: int | None) -> list[str]:
        """A column's cells, all blank if there is no such column."""
        return [""] * len(self.rows) if column is None else [row[column] for row in self.rows]

    def numbers(self, column: int | None) -> FloatArray:
        """A column's numbers, none negative, with NaN for a blank. 45% is 0.45."""
        try:
            return read_numbers(self.texts(column))
        except BadNumber as error:
            raise self.error(error.index, f"{self.heading(column or 0)}: {error}") from None

    def only(self, indexes: Sequence[int]) -> "Table":
        rows, numbers = [self.rows[i] for i in indexes], [self.row_numbers[i] for i in indexes]
        return replace(self, rows=rows, row_numbers=numbers)

    def error(self, index: int, problem: str) -> InputError:
        """An error that names the file and the row at `index` of `rows`."""
        return InputError(f"{self.name}, {self.row_word} {self.row_numbers[index]}: {problem}")


def read_table(data: bytes, name: str, expect: Collection[str] = (), sheet: str = "") -> Table:
    """Read CSV with any separator, or one sheet of an xlsx workbook.

    The header is the early row with most of the heading keys in `expect`, or else the first that
    is about as full as the table. Rows above it are titles. Empty rows are skipped. Unless it is
    named, the sheet is the first that has one of those headings.
    """
    if not limits.is_archive(data):
        return _table(_csv_rows(limits.as_text(data, name), name), name, expect, ragged=False)
    with workbook.opened(data, name) as sheets:
        if sheet and sheet not in sheets:
            raise InputError(f"{name}: no sheet {sheet[:60]!r}. It has: {', '.join(sheets)}.")
        headed = (
            title
            for title, rows in islice(sheets.items(), _HEADER_WITHIN)
            if any(_matches(row, expect) for row in islice(rows(), _HEADER_WITHIN))
        )
        sheet = sheet or next(chain(headed, sheets))
        table = _table(sheets[sheet](), name, expect, ragged=True)
    return replace(table, sheet=sheet, sheets=tuple(sheets))


def _table(cells: Iterable[list[str]], name: str, expect: Collection[str], ragged: bool) -> Table:
    """A workbook's rows are `ragged`: each ends at its last cell."""
    filled = _filled_rows(cells, name)
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        raise InputError(f"{name}: the file is empty.")
    start = _header_position([row for _, row in top], expect)
    header = top[start][1]
    if ragged:
        header += [""] * (max(len(row) for _, row in top) - len(header))
    table, width = Table(name, header, [], []), len(header)
    for number, row in chain(top[start + 1 :], filled):
        if len(row) != width:
            if any(row[width:]) and not ragged:
                raise InputError(
                    f"{name}, row {number}: more cells than the header has. "
                    "Put quotation marks around any value that holds a separator."
                )
            row = row[:width] + [""] * (width - len(row))
        table.rows.append(row)
        table.row_numbers.append(number)
        if len(table.rows) * width > limits.CELLS:
            raise InputError(f"{name}: more than the limit of {limits.CELLS:,} cells.")
    return table


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can run as a formula. None is a blank; pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_defused, row) for row in chain([header], rows))
    return text.getvalue()


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = cell.strip()  # a tab or a return in front could hide a formula
    return f"'{text}" if _NEEDS_APOSTROPHE.match(text) else text


def _cleaned(cell: str) -> str:
    """A cell without the wrapping that makes a spreadsheet keep it as text."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1].strip()
    return cell[1:] if _HAS_APOSTROPHE.match(cell) else cell


def _filled_rows(rows: Iterable[list[str]], name: str) -> Iterator[Row]:
    cleaned = cache(_cleaned)  # also makes equal cells share their memory
    cells_read = 0
    for number, cells in enumerate(rows, start=1):
        cells_read += len(cells)
        if cells_read > limits.CELLS:
            raise InputError(f"{name}: more than the limit of {limits.CELLS:,} cells.")
        if number > limits.ROWS:
            raise InputError(f"{name}: more than the limit of {limits.ROWS:,} rows.")
        if len(cells) > limits.COLUMNS:
            if any(cells[limits.COLUMNS :]):
                raise InputError(f"{name}: more than the limit of {limits.COLUMNS:,} columns.")
            del cells[limits.COLUMNS :]  # formatted, but empty
        row = list(map(cleaned, cells))
        if any(row):
            yield number, row


def _matches(row: list[str], expect: Collection[str]) -> int:
    return len({heading_key(cell[:300]) for cell in set(row)} & set(expect))


def _header_position(rows: list[list[str]], expect: Collection[str]) -> int:
    matches = [_matches(row, expect) for row in rows]
    if max(matches):
        return matches.index(max(matches))
    fullness = [sum(map(bool, row)) for row in rows]
    usual = sorted(fullness)[len(rows) * 3 // 4]
    return next(position for position, cells in enumerate(fullness) if cells > usual * 0.7)


def _csv_rows(text: str, name: str) -> Iterator[list[str]]:
    if text.count("\n") > limits.ROWS:
        raise InputError(f"{name}: more than the limit of {limits.ROWS:,} rows.")
    sample = text[:50_000].lstrip()
    separator = max(_SEPARATORS, key=lambda option: _regularity(sample, option))
    if '="' in text:
        # In ="Smith, Jr" the quotes protect the separator only once the sign is gone.
        edge = rf"{re.escape(separator)}\r\n"
        text = re.sub(rf'=(?<![^{edge}]=)(?="[^"\r\n]*"(?![^{edge}]))', "", text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number}: a quotation mark is out of place or a cell too long ({error})."
        ) from None


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows this separator splits into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 200):
            widths[len(row)] += 1
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))
