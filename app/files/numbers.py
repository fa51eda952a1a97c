"""Reading a column of numbers, whose cells together show what a comma or a point means."""

import math
import re
import unicodedata

import numpy as np

from model.arrays import FloatArray

_BLANKS = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"})
_LARGEST = 1e12
_WRITTEN_WITH = {
    point: re.compile(
        rf"\+?(?=[{point}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
        rf"(?:[{point}]\d*)?(?:e[+-]?\d{{1,3}})? ?%?"
    )
    for point, group in (".,", ",.")
}


class BadNumber(ValueError):
    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def read_numbers(cells: list[str]) -> FloatArray:
    """Numbers of zero or more, with NaN for a blank."""
    texts = list(dict.fromkeys(cells))
    by_point = {text: _value(text, ".") for text in texts}
    if any(value is None or "." in text for text, value in by_point.items()):
        by_comma = {text: _value(text, ",") for text in texts}
        by_point = _likelier(by_point, by_comma, cells)
    for text, value in by_point.items():
        if value is None:
            raise BadNumber(cells.index(text), f"{text[:40]!r} is not a number of zero or more.")
    return np.array([by_point[cell] for cell in cells], dtype=np.float64)


def is_number(text: str) -> bool:
    values = (_value(text, point) for point in _WRITTEN_WITH)
    return any(value is not None and not math.isnan(value) for value in values)


Reading = dict[str, float | None]


def _likelier(by_point: Reading, by_comma: Reading, cells: list[str]) -> Reading:
    faults = [sum(value is None for value in one.values()) for one in (by_point, by_comma)]
    if any(faults):
        return by_point if faults[0] <= faults[1] else by_comma
    # Every mark has three digits after it. Thousands would carry on from the unmarked numbers.
    marked = {text: value for text, value in by_comma.items() if value and "." in text}
    unmarked = [value for text, value in by_point.items() if value and text.isdecimal()]
    if not marked or max(unmarked, default=0) >= 1000:
        return by_point
    least = min(marked, key=lambda text: marked[text])
    if marked[least] <= 3 * max(unmarked, default=0):
        return by_comma
    if all(text.endswith((".000", "%")) for text in marked):
        return by_point
    raise BadNumber(
        cells.index(least),
        f"{least!r} could have a decimal point or a thousands separator. "
        "Write the column without separators, or with another number of decimals.",
    )


def _value(text: str, point: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).casefold()
    if text in _BLANKS:
        return math.nan
    if len(text) > 40 or not _WRITTEN_WITH[point].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\de+\-{point}]", "", text).replace(",", "."))
    return None if value > _LARGEST else value / 100 if text.endswith("%") else value
