"""A simulated day on an organizer's own city, kept apart from the real election."""

import logging
import threading
from dataclasses import replace

from sqlalchemy.exc import IntegrityError

from app.clock import Clock
from app.db import Database
from app.elections.election import Election
from app.elections.store import Listing, Visibility, delete_rehearsal, find_election, save_election
from app.errors import InputError
from app.replay.player import own_sender, pace_for, play
from app.replay.simulated import simulated_day
from app.reports.report import Report
from app.reports.store import add_report

REHEARSAL_SECONDS = 300

log = logging.getLogger(__name__)


def rehearsal_slug(slug: str) -> str:
    return f"{slug[:90]}-rehearsal"


def start_rehearsal(
    database: Database, real: Election, clock: Clock, seconds: float = REHEARSAL_SECONDS
) -> tuple[Listing, threading.Thread]:
    """Replace the election's last rehearsal with a new one, played by a thread of this process."""
    if not real.precincts:
        raise InputError("A rehearsal needs the election's precincts. Add them first.")
    election = replace(real.with_setup(simulated=True), slug=rehearsal_slug(real.slug))
    script = simulated_day(election)
    with database.write() as connection:
        delete_rehearsal(connection, election.slug)
        if find_election(connection, election.slug):
            raise InputError(f"A real election already has the address {election.slug}.")
        pace = pace_for(election.setup, clock(), seconds)
        listing = save_election(connection, election, Visibility.REHEARSAL, pace)

    def send(row: int, report: Report) -> None:
        with database.write() as connection:
            add_report(connection, listing.id, election, report, own_sender(row))

    def rehearse() -> None:
        try:
            play(database, listing, script, send, clock, threading.Event())
        except IntegrityError:
            log.info("rehearsal %s was replaced by a newer one", listing.slug)

    player = threading.Thread(target=rehearse, daemon=True)
    player.start()
    return listing, player
