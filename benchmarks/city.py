"""The place that the service's benchmarks run on, and its voters' requests."""

import datetime as dt
from dataclasses import replace
from ipaddress import IPv4Address
from pathlib import Path

import orjson

from app.elections.election import Election
from app.elections.setup import clock_time
from app.files.folder import read_folder
from app.replay.simulated import Script, simulated_city, simulated_day
from app.reports.report import Report

BUSIEST_DAY = 1_358  # reports, in Philadelphia in November 2018
PRECINCTS, WARDS, DATE = 1_703, 66, dt.date(2018, 11, 6)
_PHILADELPHIA = Path(__file__).resolve().parents[2] / "shared/elections/philadelphia-2018-11"


def city(reports: int) -> Script:
    """Simulated reports in Philadelphia, or without its files in a simulated city as large."""
    if not _PHILADELPHIA.is_dir():
        return simulated_city(DATE, PRECINCTS, WARDS, reports)
    return simulated_day(read_folder(_PHILADELPHIA).election, reports, seed=0)


def evening(before: int, to_send: int) -> tuple[Election, list[Report], list[Report], int]:
    """The city an hour before closing: reports already in, reports to send, and the minute."""
    script = city(2 * (before + to_send))
    minute = script.election.setup.closes - 60
    now = script.election.setup.moment(minute)
    distinct = {replace(one, arrived_at=now) for one in script.reports if one.minute <= minute}
    mixed = sorted(distinct, key=lambda one: hash((one.minute, one.number)))
    return script.election, mixed[:before], mixed[before : before + to_send], minute


def submission(election: Election, report: Report) -> bytes:
    ward, time = election.ward_of(report.precinct), clock_time(report.minute)
    precinct = election.directory.short_name(report.precinct)
    return orjson.dumps({"ward": ward, "precinct": precinct, "time": time, "number": report.number})


def address(row: int) -> str:
    """Every tenth voter shares one of 100 carriers' addresses. These appear only in a header."""
    return str(IPv4Address("198.18.0.1") + (row % 1000 if row % 10 == 0 else row))
