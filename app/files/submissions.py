"""Reports in a table: submissions.csv, a spreadsheet, or a Google Forms export."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace

from app.elections.election import Election
from app.elections.setup import clock_time
from app.errors import InputError
from app.files.table import heading_key, read_table, write_csv
from app.files.timestamps import read_timestamp
from app.reports.judge import judge
from app.reports.report import Report, Standing, Typed

_NUMBER_HEADINGS = ("number", "obs", "voter_number", "voter_no")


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


def read_submissions(data: bytes, name: str, election: Election) -> Submissions:
    """Judge every row. An impossible one is set aside with its reason."""
    setup = election.setup
    wards = ("ward", heading_key(setup.ward_label))
    precincts = ("precinct", heading_key(setup.precinct_label), "division", "div")
    times = ("time", "time_of_day", "time_voted")
    table = read_table(data, name, expect=(*wards, *precincts, *times, *_NUMBER_HEADINGS))
    keys = [heading_key(heading) for heading in table.header]
    columns = (
        table.find("timestamp", "time_stamp", "submitted_at"),
        table.find("standing"),
        table.require(*wards) if len(election.wards) > 1 else table.find(*wards),
        table.require(*precincts),
        table.require(*times),
        # A form's heading is its question, like "Voter number within your division".
        table.require(*_NUMBER_HEADINGS, *(key for key in keys if "voter_number" in key)),
        table.find("vote_method", "method", *(key for key in keys if "how_did_you_vote" in key)),
    )
    submissions = Submissions([], [])
    for row, stamp, standing, *fields in zip(
        table.row_numbers, *map(table.texts, columns), strict=True
    ):
        try:
            typed, arrived_at = Typed(*fields), _arrival(stamp, election)
            if standing and typed.time:
                # Already moderated: an organizer may have entered or corrected it at any time.
                report = judge(election, typed, None)
                report = replace(report, arrived_at=arrived_at or report.arrived_at)
            else:
                report = judge(election, typed, arrived_at)
            if standing:
                report = replace(report, standing=_standing(standing))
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
