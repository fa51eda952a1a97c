"""The cells of an xlsx workbook, as text."""

import datetime as dt
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from app.errors import InputError
from app.files import limits

if TYPE_CHECKING:
    from openpyxl import Workbook


def sheet_names(data: bytes, name: str) -> list[str]:
    """Empty for a file that is not a workbook."""
    if not limits.is_archive(data):
        return []
    with _opened(data, name) as book:
        return [sheet.title for sheet in book.worksheets]


def sheet_rows(data: bytes, name: str, sheet: str) -> Iterator[list[str]]:
    with _opened(data, name) as book:
        if sheet and sheet not in book.sheetnames:
            raise InputError(f"{name}: no sheet {sheet!r}. It has: {', '.join(book.sheetnames)}.")
        page = book[sheet] if sheet else book.worksheets[0]
        page.reset_dimensions()  # some writers state a wrong size
        for row in page.iter_rows(values_only=True):
            yield list(map(cell_text, row))


@contextmanager
def _opened(data: bytes, name: str) -> Iterator["Workbook"]:
    from openpyxl import load_workbook

    limits.open_archive(data, name)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        yield book
    except InputError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"{name}: not a readable .xlsx workbook. Save it again.") from None


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return str(value.date())
    return "" if value is None else str(value).strip()
