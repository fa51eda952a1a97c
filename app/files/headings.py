"""The words that election offices use in headings and cells."""

import re

from app.elections.setup import Setup

_PRECINCT = r"precinct|\bprec|\bpct|\bdiv|\bvtd|\bed\b|election district"
_PLACE = r"polling|station|commune"  # may be the precinct, or may serve several
_TOTAL = re.compile(r"\b(?:sub|grand )?totals?\b|^all$|^sum$|\b(?:city|county) ?wide\b", re.I)


def words(text: str) -> str:
    """ "precinct name" for "PrecinctName" or "PRECINCT_NAME"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:300])
    return " ".join(re.findall(r"[^\W_]+|%", spaced.casefold()))


def says(heading: str, pattern: str) -> bool:
    return re.search(pattern, words(heading)) is not None


def names_precinct(heading: str, setup: Setup) -> bool:
    return names_precinct_itself(heading, setup) or says(heading, _PLACE)


def names_precinct_itself(heading: str, setup: Setup) -> bool:
    return says(heading, f"{_PRECINCT}|{re.escape(words(setup.precinct_label)) or _PRECINCT}")


def starts_with_precinct(code: str) -> bool:
    return says(code, f"^(?:{_PRECINCT})")


def names_ward(heading: str, setup: Setup) -> bool:
    return says(heading, rf"\bward|\bwd\b|{re.escape(words(setup.ward_label)) or 'ward'}")


def is_total(cell: str) -> bool:
    return _TOTAL.search(cell) is not None


def header_keys(setup: Setup) -> set[str]:
    """Headings that mark a row as the header."""
    labels = (words(label).replace(" ", "_") for label in (setup.precinct_label, setup.ward_label))
    places = ("precinct", "division", "ward", "div", "pct", *labels)
    return {place + end for place in places for end in ("", "_name", "_code", "_number", "_no")}
