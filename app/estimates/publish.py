"""One refit of one election, published in one transaction."""

import datetime as dt
import time
from dataclasses import replace

import numpy as np

from app.clock import Clock
from app.db import Database
from app.elections.store import Listing
from app.estimates import store
from app.estimates.archive import Inspection, Snapshot, pack_inspection
from app.estimates.document import Headline
from app.estimates.estimate import Estimate
from app.estimates.fit import Estimator
from app.estimates.public import batch_is_due, public_document
from app.packing import pack
from app.reports.allowance import beyond_allowance
from app.reports.report import Report, Standing
from app.reports.store import StoredReport, load_reports, set_held
from model.fit import ReportChecks


def minute_to_estimate(listing: Listing, now: dt.datetime) -> int:
    setup = listing.setup
    return max(setup.opens, min(setup.minute_at(listing.time(now)), setup.closes))


def inputs_mark(listing: Listing, report_count: int, minute: int) -> str:
    """Changes whenever a refit could: reports are only added, and all else is a revision."""
    return f"{listing.revision}/{report_count}/{minute}"


def refit_and_publish(
    database: Database, listing: Listing, state: store.FitState, estimator: Estimator, clock: Clock
) -> None:
    started = time.perf_counter()
    with database.read() as connection:
        stored = load_reports(connection, listing.id)
        previous = store.load_public(connection, listing.id)
    # After reading, so that no report is later than the estimate.
    minute = minute_to_estimate(listing, clock())
    reports, hold, release = _within_allowance(stored)
    estimate = estimator.estimate(reports, minute)
    exact, now = estimate.document, listing.time(clock())

    columns: dict[str, object] = {
        "inputs": inputs_mark(listing, len(stored), minute),
        "private": pack_inspection(_inspection(estimator, estimate, stored)),
    }
    public = None
    if not listing.paused:
        counted = exact["reports"]["counted"]
        new_batch = batch_is_due(counted, state.batch_reports, state.batch_at, now)
        if new_batch and exact["total"]:
            columns |= {"batch_reports": counted, "batch_at": now}
        last_batch = None if new_batch else previous
        public = public_document(estimator.election, exact, reports, now, last_batch)
        columns["public"] = pack(public)

    columns |= {"fitted_at": clock(), "fit_seconds": time.perf_counter() - started}
    with database.write() as connection:
        if not store.replace_publication(connection, state, **columns):
            return
        set_held(connection, hold, True)
        set_held(connection, release, False)
        if public and public["total"]:
            headline = Headline(
                as_of=public["as_of"],
                published_at=public["published_at"],
                reports=public["reports"]["counted"],
                total=public["total"],
            )
            store.add_headline(connection, listing.id, headline)
            closed = minute == listing.setup.closes
            store.keep_snapshot(connection, listing.id, Snapshot.of(estimate), minute, closed)


def _within_allowance(stored: list[StoredReport]) -> tuple[list[Report], list[int], list[int]]:
    """The reports with the allowance applied, and the ids newly held and newly released."""
    beyond = beyond_allowance(stored)
    reports: list[Report] = []
    hold: list[int] = []
    release: list[int] = []
    for one in stored:
        report, held = one.report, one.report.standing is Standing.HELD
        if not one.decided and beyond.get(one.id, held) != held:
            (release if held else hold).append(one.id)
            report = replace(report, standing=Standing.COUNTED if held else Standing.HELD)
        reports.append(report)
    return reports, hold, release


def _inspection(estimator: Estimator, estimate: Estimate, stored: list[StoredReport]) -> Inspection:
    precincts = estimator.election.precincts
    ask_next = estimate.fit.ask_next if estimate.fit else ()
    return Inspection(
        document=estimate.document,
        report_ids=np.array([one.id for one in stored], dtype=np.int64),
        checks=estimate.checks or ReportChecks(*np.full((4, len(stored)), np.nan)),
        ask_next=[(precincts[index].id, float(width)) for index, width in ask_next],
    )
