"""The cells of an xlsx workbook, as text."""

import datetime as dt
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from app.errors import InputError
from app.files import limits

Sheet = Callable[[], Iterator[list[str]]]  # gives its rows, from the top


@contextmanager
def opened(data: bytes, name: str) -> Iterator[dict[str, Sheet]]:
    """The sheets, by title."""
    from openpyxl import load_workbook

    limits.open_archive(data, name)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        yield {sheet.title: partial(_rows, sheet) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            f"{name}: not a readable .xlsx workbook. Save it again, or if it is zipped, unzip it."
        ) from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state a wrong size
    return (list(map(cell_text, row)) for row in sheet.iter_rows(values_only=True))


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return str(value.date())
    return "" if value is None else str(value).strip()
