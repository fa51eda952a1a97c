"""What a past election's label says about it."""

import re

from app.text import folded

_LABEL = re.compile(r"(\d{4})(?:-(\d\d?)(?:-\d\d?)?)?(?!\d)[\s_-]*(.*)")


def is_label(text: str) -> bool:
    return _LABEL.fullmatch(text) is not None


def plain_kind(text: str) -> str:
    """One spelling for a kind of election, so that "General Election." matches "2024 general"."""
    words = re.findall(r"[^\s_.,()-]+", folded(text))
    return " ".join(word for word in words if word not in ("election", "elections"))


def year_and_kind(label: str) -> tuple[float, str]:
    """(2018.35, "primary") for "2018 primary", (2016.2, "") for "2016-03". It must be a label."""
    match = _LABEL.fullmatch(label)
    if match is None:
        raise ValueError(f"{label!r} does not start with a year")
    year, month, kind = match[1], match[2], plain_kind(match[3])
    if month:
        return fractional_year(int(year), int(month)), kind
    # Without a month, all that is known is that a primary comes before its general.
    return int(year) + {"primary": 0.35, "general": 0.85}.get(kind, 0.5), kind


def fractional_year(year: int, month: int) -> float:
    return year + (month - 0.5) / 12
