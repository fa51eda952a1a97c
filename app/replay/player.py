"""Playing a script against an election's own fast clock."""

import datetime as dt
import threading
from collections.abc import Callable
from dataclasses import replace

from app.clock import Clock, Pace
from app.db import Database
from app.elections.setup import Setup
from app.elections.store import Listing, save_results
from app.replay.simulated import Script
from app.reports.report import Report
from app.reports.sender import Channel, Sender, digest

# The clock runs on after closing, for the last reports and a last batch of precinct figures.
_AFTER_CLOSING = 40
_BEAT_SECONDS = 0.1


def pace_for(setup: Setup, now: dt.datetime, seconds: float) -> Pace:
    """From mid-morning, so that there is an estimate from the start, to just after closing."""
    start = setup.moment(setup.opens + (setup.closes - setup.opens) // 4)
    end = setup.moment(setup.closes + _AFTER_CLOSING)
    return Pace(began_at=now, start=start, end=end, speed=(end - start).total_seconds() / seconds)


def own_sender(row: int) -> Sender:
    return Sender(Channel.API, digest(row)[:16])


def play(
    database: Database,
    listing: Listing,
    script: Script,
    send: Callable[[int, Report], None],
    clock: Clock,
    stop: threading.Event,
) -> None:
    """Send each report, with its row number, as it falls due; then store the results."""
    assert listing.pace is not None
    closes = listing.setup.closes
    # Whatever came later still is sent just after closing.
    last_call = listing.setup.moment(closes + _AFTER_CLOSING // 2)

    def wait_for(moment: dt.datetime) -> bool:
        while listing.time(clock()) < moment and not stop.wait(_BEAT_SECONDS):
            pass
        return not stop.is_set()

    for row, report in enumerate(sorted(script.reports, key=lambda report: report.arrived_at)):
        if not wait_for(min(report.arrived_at, last_call)):
            return
        if report.standing.counts:
            send(row, replace(report, minute=min(report.minute, closes)))
    if wait_for(listing.pace.end - dt.timedelta(minutes=1)) and script.results is not None:
        with database.write() as connection:
            save_results(connection, listing.id, script.election, script.results)
