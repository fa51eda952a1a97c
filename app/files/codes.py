"""Ids of wards and precincts, which spreadsheets mistake for numbers and dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from app.files.table import Table

_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,15})?E\+\d\d", re.I)
_DECIMAL = re.compile(r"\d+\.\d+")
_DAY_AND_MONTH = re.compile(r"\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_WORDS_THEN_NUMBER = re.compile(r"((?:[^\W\d_]+[ .#]+){1,3})(\d+\w?(?:[-./]\d+\w?)?)")
_KEPT_WHOLE = 1_000  # scientific notation shows three digits or more


def restored(cells: list[str]) -> list[str]:
    """A column with 7 for "7.0", "7E+00" or "７". Beside a 7.1, 7.0 is an id in its own right."""
    texts = {cell: unicodedata.normalize("NFKC", cell).strip() for cell in set(cells)}
    decimals = {text for text in texts.values() if _DECIMAL.fullmatch(text)}
    all_whole = all(text.endswith(".0") for text in decimals)
    for cell, text in texts.items():
        if all_whole and text in decimals:
            texts[cell] = text.removesuffix(".0")
        elif _SCIENTIFIC.fullmatch(text):
            value = float(text.replace(",", "."))
            texts[cell] = str(int(value)) if value < _KEPT_WHOLE and value.is_integer() else text
    return [texts[cell] for cell in cells]


def bare_numbers(codes: Iterable[str]) -> dict[str, str]:
    """ "7" for "Precinct 7", for the codes that start with the same words as most do."""
    distinct = set(codes) - {""}
    matches = filter(None, map(_WORDS_THEN_NUMBER.fullmatch, distinct))
    words = {match: re.sub(r"\W", "", match[1].casefold()) for match in matches}
    for usual, count in Counter(words.values()).most_common(1):
        if count > len(distinct) / 2:
            return {match.string: match[2] for match, word in words.items() if word == usual}
    return {}


def read_codes(table: Table, column: int | None) -> list[str]:
    """A column of ids, refused if a spreadsheet has damaged one beyond repair."""
    codes = restored(table.texts(column))
    for code in dict.fromkeys(codes):
        if _ERROR.fullmatch(code):
            raise table.error(codes.index(code), f"{code} is a spreadsheet's error, not an id.")
        if _SCIENTIFIC.fullmatch(code) or _DAY_AND_MONTH.fullmatch(code):
            raise table.error(
                codes.index(code),
                f"a spreadsheet has turned an id into {code!r}. "
                "Use the file as it was published, or open that column as text.",
            )
    return codes
