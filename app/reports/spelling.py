"""Reading numbers, times and places as people type them."""

import re

from app.elections.directory import Directory
from app.text import folded

_NUMBER = re.compile(r"(?:#|no?\.?|n°|voter|number)?\s*#?\s*(.*?)\s*(?:st|nd|rd|th|o|号|號)?\.?")
_GROUPED = re.compile(r"\d{1,3}([,.' ])\d{3}(?:\1\d{3})*")
_WHOLE = re.compile(r"(\d{1,12})(?:[.,]0{1,2})?")
_TIME = re.compile(
    r"(?P<before>上午|早上|下午|晚上)?\s*(?P<hour>\d{1,2}?)"
    r"(?:\s*[:.h点時时 ]?\s*(?P<minute>\d\d)分?(?::\d\d(?:\.\d+)?)?)?\s*[h点]?"
    r"\s*(?:(?P<after>[ap])\.?\s*(?:m\.?)?)?"
)
_PLACE_WORDS = ("ward", "division", "div", "precinct", "pct", "no", "#", "第")
_IN_PERSON = re.compile(r"(?:at (?:the |my |a )?poll.*|.*in[ _-]?person.*|election[ _-]day|polls?)")
_OTHERWISE = re.compile(r"\bnot\b|early|mail|absentee")


def read_number(text: str) -> int | None:
    """57 from "#57", "057", "５７" or "57th"; 1204 from "1,204"."""
    match = _NUMBER.fullmatch(folded(text).replace("number", "#"))
    digits = match[1] if match else ""
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    whole = _WHOLE.fullmatch(digits)
    return int(whole[1]) if whole else None


def read_time(text: str) -> int | None:
    """Minutes since midnight from "7:05am", "7.05", "705", "19h05" or "7 PM"."""
    match = _TIME.fullmatch(folded(text))
    if match is None:
        return None
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if hour > 24 or minute > 59:
        return None
    if match["after"] == "p" or match["before"] in ("下午", "晚上"):
        hour = hour % 12 + 12
    elif match["after"] or match["before"]:
        if hour > 12:
            return None
        hour %= 12
    return hour % 24 * 60 + minute


def voted_in_person(vote_method: str) -> bool:
    method = folded(vote_method)
    return not method or bool(_IN_PERSON.fullmatch(method) and not _OTHERWISE.search(method))


def _bare(text: str, label: str) -> str:
    """ "5" from "Ward 5", "5th ward", "#5" or "5.0"."""
    words = "|".join(map(re.escape, (label.casefold(), *_PLACE_WORDS)))
    bare = re.sub(rf"^(?:{words})(?![^\W\d])[.:#\s]*|\s*(?:{words}|区)$", "", folded(text))
    return re.sub(r"(?<=\d)(?:st|nd|rd|th|\.0)$|\.$", "", bare)


def read_ward(directory: Directory, text: str, label: str) -> str | None:
    if ward := directory.ward(text):
        return ward
    bare = _bare(text, label)
    # Parties split some wards into halves, like 39A, that keep the ward's precinct numbers.
    half = re.fullmatch(r"(\d+)\s?[ab]", bare)
    return directory.ward(bare) or (directory.ward(half[1]) if half else None)


def read_precinct(directory: Directory, ward: str, text: str, label: str) -> str | None:
    found = directory.precinct(ward, text.strip()) or directory.precinct(ward, _bare(text, label))
    if (
        found is None
        and (pair := split_pair(text))
        and read_ward(directory, pair[0], "ward") == ward
    ):
        return directory.precinct(ward, pair[1])
    return found or directory.named(ward, text)


def split_pair(text: str) -> tuple[str, str] | None:
    """Ward and precinct typed into one field, like "5-7"."""
    match = re.fullmatch(r"(.+?)\s*[-–—/]\s*(\w+)", folded(text))
    return (match[1], match[2]) if match else None
