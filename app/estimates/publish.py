"""One refit of one election, published in one transaction."""

import datetime as dt
import time
from dataclasses import replace

import numpy as np

from app.clock import Clock
from app.db import Database
from app.elections.election import Election
from app.elections.store import Listing
from app.estimates import store
from app.estimates.archive import Inspection, Snapshot, pack_inspection
from app.estimates.document import Headline
from app.estimates.estimate import Estimate
from app.estimates.public import batch_is_due, public_document
from app.estimates.screen import Screen
from app.packing import pack
from app.reports.report import Standing
from app.reports.store import StoredReport, load_reports, set_held
from model.fit import ReportChecks


def minute_to_estimate(listing: Listing, now: dt.datetime) -> int:
    setup = listing.setup
    return max(setup.opens, min(setup.minute_at(listing.time(now)), setup.closes))


def inputs_mark(listing: Listing, report_count: int, minute: int) -> str:
    """Changes whenever a refit could: reports are only added, and all else is a revision."""
    return f"{listing.revision}/{report_count}/{minute}"


def refit_and_publish(
    database: Database, listing: Listing, state: store.FitState, screen: Screen, clock: Clock
) -> None:
    started, election = time.perf_counter(), screen.estimator.election
    with database.read() as connection:
        stored = load_reports(connection, listing.id)
        previous = store.load_public(connection, listing.id)
    # After reading, so that no report is later than the estimate.
    minute = minute_to_estimate(listing, clock())
    screened = screen.estimate(stored, minute)
    estimate, now = screened.estimate, listing.time(clock())
    exact = estimate.document
    newly_held = {
        one.id: report.standing is Standing.HELD
        for one, report in zip(stored, screened.reports, strict=True)
        if report.standing is not one.report.standing
    }

    columns: dict[str, object] = {
        "inputs": inputs_mark(listing, len(stored), minute),
        "private": pack_inspection(_inspection(election, estimate, stored)),
        "flood": screened.flood,
    }
    public = None
    if not listing.paused:
        counted = exact["reports"]["counted"]
        new_batch = batch_is_due(counted, state.batch_reports, state.batch_at, now)
        if new_batch and exact["total"]:
            columns |= {"batch_reports": counted, "batch_at": now}
        last_batch = None if new_batch else previous
        public = public_document(election, exact, screened.reports, now, last_batch)
        columns["public"] = pack(public)

    columns |= {"fitted_at": clock(), "fit_seconds": time.perf_counter() - started}
    with database.write() as connection:
        paused_meanwhile = store.lock_election(connection, listing.id) and not listing.paused
        if paused_meanwhile or not store.replace_publication(connection, state, **columns):
            return
        set_held(connection, newly_held)
        if public and public["total"]:
            headline = Headline(
                as_of=public["as_of"],
                published_at=public["published_at"],
                reports=public["reports"]["counted"],
                total=public["total"],
            )
            store.add_headline(connection, listing.id, headline)
            snapshot = replace(Snapshot.of(estimate), document=public)
            store.keep_snapshot(connection, listing, snapshot, minute)


def _inspection(election: Election, estimate: Estimate, stored: list[StoredReport]) -> Inspection:
    ask_next = estimate.fit.ask_next if estimate.fit else ()
    return Inspection(
        document=estimate.document,
        report_ids=np.array([one.id for one in stored], dtype=np.int64),
        checks=estimate.checks or ReportChecks(*np.full((4, len(stored)), np.nan)),
        ask_next=[(election.precincts[index].id, float(width)) for index, width in ask_next],
    )
