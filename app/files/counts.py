"""A folder's tables of counts: history, mail, past days and results."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Precinct
from app.elections.labels import is_label
from app.elections.setup import DAY_MINUTES, Setup, clock_time
from app.errors import InputError
from app.files import limits
from app.files.codes import read_codes
from app.files.precinct_codes import PrecinctCodes
from app.files.table import Table, read_table, write_csv
from app.reports.spelling import read_time
from model.arrays import FloatArray, IntArray

MAIL_COLUMNS = ("registered", "mail_sent", "mail_returned")
PastDays = dict[str, tuple[tuple[int, float], ...]]


def read_history(table: Table, precincts: Sequence[Precinct]) -> dict[str, PastTurnout]:
    labels, elections = _labels(table)
    cells = elections * len(precincts) + _positions(table, precincts)
    _refuse_repeats(table, cells, "precinct and election")
    counts = table.numbers(table.require("turnout")), table.numbers(table.find("mail"))
    for index in np.flatnonzero(counts[1] > counts[0])[:1]:
        raise table.error(int(index), "mail is more than turnout, which should include it.")
    turnout, mail = (
        _placed(column, cells, len(labels) * len(precincts)).reshape(-1, len(precincts))
        for column in counts
    )
    return {label: PastTurnout(turnout[i], mail[i]) for i, label in enumerate(labels)}


def read_mail(table: Table, precincts: Sequence[Precinct]) -> Mail:
    table.require(*MAIL_COLUMNS)
    return Mail(*read_columns(table, precincts, [table.find(name) for name in MAIL_COLUMNS]))


def read_hourly(table: Table, election: Election) -> dict[int, FloatArray]:
    minutes = {
        column: _minute(heading, election.setup) for column, heading in enumerate(table.header)
    }
    columns = {minute: column for column, minute in minutes.items() if minute is not None}
    if not columns:
        raise InputError(f"{table.name}: no column is headed with a time, like 09:00.")
    counts = read_columns(table, election.precincts, list(columns.values()))
    return dict(sorted(zip(columns, counts, strict=True)))


def read_columns(
    table: Table, precincts: Sequence[Precinct], columns: Sequence[int | None]
) -> list[FloatArray]:
    """Columns of a table with a row per precinct, in the order of `precincts`."""
    positions = _positions(table, precincts)
    _refuse_repeats(table, positions, "precinct")
    return [_placed(table.numbers(column), positions, len(precincts)) for column in columns]


def read_past_days(table: Table, setup: Setup) -> PastDays:
    labels, elections = _labels(table)
    times, shares = table.texts(table.require("time")), table.numbers(table.require("share"))
    days: dict[str, list[tuple[int, float, int]]] = defaultdict(list)
    for index, (text, share) in enumerate(zip(times, shares.tolist(), strict=True)):
        minute = _minute(text, setup)
        if minute is None:
            raise table.error(index, f"time: {text[:40]!r} is not a time like 09:30.")
        if not 0 <= share <= 1:
            raise table.error(index, "share: must be from 0 to 1, or a percentage like 45%.")
        days[labels[elections[index]]].append((minute, share, index))
    for points in days.values():
        points.sort()
        for before, after in pairwise(points):
            if after[0] == before[0]:
                raise table.error(after[2], f"{clock_time(after[0])} is given twice for this day.")
            if after[1] < before[1]:
                raise table.error(after[2], "share: is a running total, so it cannot fall.")
    return {label: tuple(point[:2] for point in points) for label, points in days.items()}


def read_days_file(data: bytes, name: str, setup: Setup) -> PastDays:
    return read_past_days(read_table(data, name, expect=("election", "time", "share")), setup)


def history_csv(election: Election) -> str:
    rows = (
        (precinct.id, label, _cell(turnout), _cell(mail))
        for label, past in election.history.items()
        for precinct, turnout, mail in zip(
            election.precincts, past.turnout.tolist(), past.mail.tolist(), strict=True
        )
    )
    return write_csv(("precinct", "election", "turnout", "mail"), rows)


def columns_csv(election: Election, columns: dict[str, FloatArray]) -> str:
    cells = (map(_cell, values.tolist()) for values in columns.values())
    ids = (precinct.id for precinct in election.precincts)
    return write_csv(("precinct", *columns), zip(ids, *cells, strict=True))


def past_days_csv(past_days: PastDays) -> str:
    rows = (
        (label, clock_time(minute), _cell(share))
        for label, points in past_days.items()
        for minute, share in points
    )
    return write_csv(("election", "time", "share"), rows)


def _cell(value: float) -> str:
    """In full, and never with the three decimals that could be read as thousands."""
    text = "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return text + "0" * (text[-4:-3] == ".")


def _minute(text: str, setup: Setup) -> int | None:
    minute = read_time(text[:40])
    return None if minute is None else setup.within_day(minute) or DAY_MINUTES


def checked_label(text: str) -> str:
    label = " ".join(unicodedata.normalize("NFKC", text).split())
    label = re.sub(r"^\d{4}(?:[/.]\d\d?){1,2}\b", lambda date: re.sub("[/.]", "-", date[0]), label)
    if not is_label(label) or len(label) > 60 or not label.isprintable():
        raise InputError(
            f"election: {label[:70]!r} must be a short label that starts with its year, "
            "like '2018 primary' or '2025-05-04'."
        )
    return label


def _labels(table: Table) -> tuple[list[str], IntArray]:
    """The elections named, in their first spelling, and each row's position among them."""
    cells = table.texts(table.require("election"))
    labels: dict[str, tuple[int, str]] = {}
    position = {}
    for text in dict.fromkeys(cells):
        try:
            label = checked_label(text)
        except InputError as error:
            raise table.error(cells.index(text), str(error)) from None
        position[text] = labels.setdefault(label.casefold(), (len(labels), label))[0]
        if len(labels) > limits.PAST_ELECTIONS:
            raise InputError(f"{table.name}: over the limit of {limits.PAST_ELECTIONS} elections.")
    positions = np.array([position[cell] for cell in cells], dtype=np.int64)
    return [label for _, label in labels.values()], positions


def _positions(table: Table, precincts: Sequence[Precinct]) -> IntArray:
    cells, codes = read_codes(table, table.require("precinct")), PrecinctCodes(precincts)
    position = codes.find_each({(code, "") for code in cells})
    for code in dict.fromkeys(cells):
        if position[code, ""] is None:
            raise table.error(
                cells.index(code),
                f"precinct {code[:40]!r} is not in the list of precincts. "
                "Correct it or remove the row.",
            )
    return np.array([position[cell, ""] for cell in cells], dtype=np.int64)


def _refuse_repeats(table: Table, keys: IntArray, what: str) -> None:
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    for index in np.flatnonzero(first[group] != np.arange(len(keys)))[:1]:
        earlier = table.row_numbers[first[group[index]]]
        raise table.error(int(index), f"the same {what} as row {earlier}.")


def _placed(values: FloatArray, positions: IntArray, size: int) -> FloatArray:
    placed = np.full(size, np.nan)
    placed[positions] = values
    return placed
