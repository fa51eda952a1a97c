"""Reports in a table: submissions.csv, a spreadsheet, or a Google Forms export."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from app.elections.election import Election
from app.elections.setup import DAY_MINUTES, clock_time
from app.errors import InputError
from app.files.codes import restored
from app.files.report_columns import plain_headings, report_columns
from app.files.table import read_table, write_csv
from app.files.timestamps import read_timestamp
from app.reports.judge import FAST_CLOCK_MINUTES, QUEUE_MINUTES, Refusal, judge
from app.reports.report import Report, Standing, Typed
from app.reports.spelling import read_time

_EXPORTED_TIME = re.compile(r"(?:[01]\d|2[0-3]):[0-5]\d")


@dataclass(frozen=True)
class SetAside:
    row: int
    reason: str

    def __str__(self) -> str:
        return f"row {self.row}: {self.reason}"


@dataclass(frozen=True)
class Submissions:
    reports: list[Report]  # in the file's order
    set_aside: list[SetAside]


def read_submissions(
    data: bytes, name: str, election: Election, now: dt.datetime | None = None
) -> Submissions:
    """Judge every row. An impossible one, or one from after `now`, is set aside with its reason."""
    table = read_table(data, name, expect=set(chain(*plain_headings(election.setup).values())))
    columns = report_columns(table, election)
    submissions = Submissions([], [])
    stamps, standings = table.texts(columns["timestamp"]), table.texts(columns["standing"])
    asked = ("ward", "precinct", "time", "number", "method")
    answers = (restored(table.texts(columns[field])) for field in asked)
    for row, stamp, standing, *fields in zip(
        table.row_numbers, stamps, standings, *answers, strict=True
    ):
        try:
            typed, arrived_at = Typed(*fields), _arrival(stamp, election)
            if standing and arrived_at and _EXPORTED_TIME.fullmatch(typed.time):
                report = _as_exported(election, typed, arrived_at)
            else:
                report = judge(election, typed, arrived_at)
            if standing:
                report = replace(report, standing=_standing(standing))
            if now and report.arrived_at > now + dt.timedelta(minutes=FAST_CLOCK_MINUTES):
                raise InputError("time: That time is still to come.")
        except Refusal as refusal:
            # The messages are a form's, where what was typed stands beside them.
            found = ", ".join(repr(getattr(typed, field)[:40]) for field in refusal.problems)
            submissions.set_aside.append(SetAside(row, f"{refusal} Found {found}."))
        except InputError as error:
            submissions.set_aside.append(SetAside(row, str(error)))
        else:
            submissions.reports.append(report)
    return submissions


def submissions_csv(election: Election, reports: Iterable[Report]) -> str:
    return write_csv(
        ("timestamp", "ward", "precinct", "time", "number", "standing"),
        (
            (
                report.arrived_at.astimezone(election.setup.zone).isoformat(" "),
                election.ward_of(report.precinct),
                election.directory.short_name(report.precinct),
                clock_time(report.minute),
                report.number,
                report.standing.value,
            )
            for report in reports
        ),
    )


def _as_exported(election: Election, typed: Typed, arrived_at: dt.datetime) -> Report:
    """Its time stands: an organizer may since have corrected it, or changed the polling hours."""
    setup, minute = election.setup, read_time(typed.time) or 0
    if setup.minute_at(arrived_at) < 0:
        raise InputError(f"timestamp: is before this election, on {setup.date}.")
    if minute < setup.opens and minute + DAY_MINUTES <= setup.closes + QUEUE_MINUTES:
        minute += DAY_MINUTES
    report = judge(election, replace(typed, time=clock_time(setup.opens)), None)
    return Report(report.precinct, minute, report.number, arrived_at)


def _arrival(stamp: str, election: Election) -> dt.datetime | None:
    moment = read_timestamp(stamp, election.setup) if stamp else None
    if stamp and moment is None:
        raise InputError(
            f"timestamp: {stamp[:40]!r} is not a date and time like {election.setup.date} 09:30:00."
        )
    return moment


def _standing(text: str) -> Standing:
    try:
        return Standing(text.casefold())
    except ValueError:
        raise InputError(f"standing: {text[:40]!r} is not one of {', '.join(Standing)}.") from None
