"""Which column of a table of reports holds what. A form's headings are its questions."""

import re
from collections.abc import Callable

from app.elections.directory import plain
from app.elections.election import Election
from app.elections.setup import Setup
from app.errors import InputError
from app.files.table import Table, heading_key
from app.reports.spelling import read_number, read_time, read_ward, voted_in_person

_SAMPLE_ROWS = 200
_VOTER_NUMBER = re.compile(r"\bvoter (number|no|num)\b|\bnumber voter\b")
# The surest first. A heading goes to the first field that takes it, so "What time did you vote at
# your precinct?" is never the precinct.
_WORDINGS = (
    ("timestamp", r"^(completion|submission) (time|date)$|^(time |date )?submitted$"),
    ("number", r"\b(what|which|your|ballot) number\b"),
    ("time", r"^(?=.*\b(time|when)\b).*\b(vot(e|ed|ing)|cast)\b"),
    ("time", r"\btime\b"),
    ("method", r"\bhow (did )?you vote|\bvot\w+ method|\bmethod of vot"),
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(how (long|much|many)|wait\w*|spent|minutes|(first|last|next|start) time|comments?"
    r"|\w*phone|mobile|contact|call|text|regist\w+ number)\b"
)
_PLACE_WORDS = {"precinct": ("precinct", "division", "div", "pct"), "ward": ("ward",)}


def plain_headings(setup: Setup) -> dict[str, tuple[str, ...]]:
    """The heading keys that need no interpreting, by field."""
    places = _place_words(setup)
    return {
        "timestamp": ("timestamp", "time_stamp", "submitted_at"),
        "standing": ("standing",),
        "number": ("number", "obs", "voter_number", "voter_no"),
        "time": ("time", "time_of_day", "time_voted"),
        "method": ("vote_method", "method"),
        **{field: tuple(key for key in places if places[key] == field) for field in _PLACE_WORDS},
    }


def report_columns(table: Table, election: Election) -> dict[str, int | None]:
    """The column of each field of `plain_headings`, or None for an optional one that is absent."""
    setup, expected = election.setup, plain_headings(election.setup)
    keys = [heading_key(heading[:300]) for heading in table.header]
    if "ward" in keys and "precinct" in keys:  # as exported, whatever the local words
        expected |= {field: (field,) for field in _PLACE_WORDS}
    columns = {field: table.find(*names) for field, names in expected.items()}
    said = [heading_key(one[:300].replace("#", " no ")).replace("_", " ") for one in table.header]
    places = [_places_named(words, setup) for words in said]
    free = [c for c, words in enumerate(said) if not _ABOUT_SOMETHING_ELSE.search(words)]
    candidates = [
        ("number", [c for c, words in enumerate(said) if _VOTER_NUMBER.search(words)]),
        *((field, [c for c in free if re.search(one, said[c])]) for field, one in _WORDINGS),
        *((field, [c for c in free if places[c] == {field}]) for field in _PLACE_WORDS),
        *((field, [c for c in free if field in places[c]]) for field in _PLACE_WORDS),
    ]
    for field, worded in candidates:
        if columns[field] is None:
            untaken = [column for column in worded if column not in columns.values()]
            columns[field] = _only_one(table, election, field, untaken)
    # One answer may give both, like 5-7.
    both = columns["precinct"] is not None and len(places[columns["precinct"]]) > 1
    for field in ["ward"] * (len(election.wards) > 1 and not both) + ["precinct", "time", "number"]:
        if columns[field] is None:
            raise InputError(
                f"{table.name}: no column is headed {field!r}, or asks for the "
                f"{_called(field, setup)}. Found: {table.listed(range(len(keys)))}."
            )
    return columns


def _called(field: str, setup: Setup) -> str:
    local = {"ward": setup.ward_label, "precinct": setup.precinct_label}
    return (local | {"number": "voter number", "method": "voting method"}).get(field, field)


def _place_words(setup: Setup) -> dict[str, str]:
    """The field that each word means. The election's own come first, and overrule the usual."""
    usual = {word: field for field, words in _PLACE_WORDS.items() for word in words}
    local = {heading_key(_called(field, setup)): field for field in ("ward", "precinct")}
    return {word: field for word, field in (local | usual | local).items() if word}


def _places_named(words: str, setup: Setup) -> set[str]:
    """The longest word wins, so that an "election district" is not also a "district"."""
    fields = {key.replace("_", " "): field for key, field in _place_words(setup).items()}
    longest_first = "|".join(sorted(fields, key=len, reverse=True))
    return {fields[word] for word in re.findall(rf"\b({longest_first})\b", words)}


def _only_one(table: Table, election: Election, field: str, columns: list[int]) -> int | None:
    """Among several, the one whose answers are of the right kind."""
    if len(columns) > 1:
        fits = _answer_test(election, field)
        answers = ([row[c][:100] for row in table.rows[:_SAMPLE_ROWS] if row[c]] for c in columns)
        fitting = [sum(map(bool, map(fits, cells))) > len(cells) / 2 for cells in answers]
        columns = [column for column, fit in zip(columns, fitting, strict=True) if fit] or columns
    if len(columns) > 1:
        raise InputError(
            f"{table.name}: more than one column could be the {_called(field, election.setup)}: "
            f"{table.listed(columns)}. Head the right one {field!r}."
        )
    return columns[0] if columns else None


def _answer_test(election: Election, field: str) -> Callable[[str], object]:
    directory = election.directory
    if field == "ward":
        return lambda cell: read_ward(directory, cell, election.setup.ward_label)
    if field == "precinct":
        spellings = ((one.id, one.name, directory.short_name(one.id)) for one in election.precincts)
        known = {plain(text) for texts in spellings for text in texts}
        return lambda cell: {plain(cell), *re.findall(r"\w+$", plain(cell))} & known
    return {"number": read_number, "time": read_time, "method": voted_in_person}.get(field, bool)
