"""A day replayed through the site's own API, each report from an address of its own."""

import datetime as dt
import http.client
import threading
from contextlib import closing
from dataclasses import replace
from ipaddress import IPv4Address
from pathlib import Path
from urllib.parse import quote

import orjson

from app.clock import system_clock
from app.db import Database
from app.elections.setup import clock_time
from app.elections.store import Listing, Visibility, save_election
from app.estimates import lease
from app.estimates.worker import Worker
from app.files.folder import has_results, read_folder, read_results
from app.replay.player import own_sender, pace_for, play
from app.replay.simulated import Script, simulated_city
from app.reports.report import Report
from app.reports.store import add_report

# Kept for benchmarks by RFC 2544. These addresses only ever appear in a header.
_FIRST_ADDRESS = IPv4Address("198.18.0.1")
_START_UP = dt.timedelta(seconds=4)


def demo_script(folder: Path | None, today: dt.date) -> Script:
    if folder is None:
        return simulated_city(today)
    contents = read_folder(folder)
    results = read_results(folder, contents.election) if has_results(folder) else None
    return Script(contents.election, contents.reports, results)


def open_mid_morning(database: Database, script: Script, seconds: float) -> tuple[Listing, Script]:
    """Store the election with its morning already estimated. Gives the rest of the script."""
    election = script.election
    pace = pace_for(election.setup, system_clock() + _START_UP, seconds)
    morning = [one for one in script.reports if one.arrived_at <= pace.start]
    with database.write() as connection:
        listing = save_election(connection, election, Visibility.PUBLIC, pace)
        for row, report in enumerate(morning):
            if report.standing.counts:
                add_report(connection, listing.id, election, report, own_sender(row))
    worker = Worker(database, clock=lambda: pace.began_at - _START_UP)
    worker.step()
    with database.write() as connection:
        lease.retire(connection, worker.name)
    rest = [one for one in script.reports if one.arrived_at > pace.start]
    return listing, replace(script, reports=rest)


def _request(
    site: tuple[str, int], path: str, body: object = None, headers: dict[str, str] | None = None
) -> int:
    """The status, or 503 if the site is not there."""
    try:
        with closing(http.client.HTTPConnection(*site, timeout=10)) as connection:
            content = None if body is None else orjson.dumps(body)
            connection.request("POST" if content else "GET", quote(path), content, headers or {})
            return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return 503


def wait_for_site(site: tuple[str, int], stop: threading.Event) -> None:
    while _request(site, "/healthz") != 200 and not stop.wait(0.1):
        pass


def play_through_api(
    database: Database,
    listing: Listing,
    script: Script,
    site: tuple[str, int],
    stop: threading.Event,
) -> None:
    election, path = script.election, f"/api/v1/elections/{listing.slug}/submissions"

    def send(row: int, report: Report) -> None:
        body = {
            "ward": election.ward_of(report.precinct),
            "precinct": election.directory.short_name(report.precinct),
            "time": clock_time(report.minute),
            "number": report.number,
        }
        headers = {"Content-Type": "application/json", "X-Forwarded-For": str(_FIRST_ADDRESS + row)}
        while _request(site, path, body, headers) == 503 and not stop.wait(0.2):
            pass

    play(database, listing, script, send, system_clock, stop)
