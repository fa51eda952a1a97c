"""The worker: it watches every election and refits those that have changed."""

import datetime as dt
import logging
import os
import secrets
import socket
import threading
from contextlib import suppress

from app.clock import Clock, system_clock
from app.db import Database, Unavailable
from app.elections.store import Listing, Visibility, list_elections, load_election
from app.estimates import lease
from app.estimates.fit import Estimator
from app.estimates.publish import inputs_mark, minute_to_estimate, refit_and_publish
from app.estimates.store import FitState, load_fit_states, record_error
from app.reports.judge import last_minute_accepted
from app.reports.store import count_reports, erase_addresses
from app.settings import Model

POLL_SECONDS = 0.2
RETRY_AFTER = dt.timedelta(seconds=10)
ADDRESSES_KEPT = dt.timedelta(days=7)

log = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, database: Database, model: Model = Model.STANDARD, clock: Clock = system_clock
    ) -> None:
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
        self._database, self._model, self._clock = database, model, clock
        self._estimators: dict[int, tuple[int, Estimator]] = {}  # by election: its version, too
        self._failed: dict[int, str] = {}  # by election: the inputs that it failed on
        self._settled: dict[int, int] = {}  # by finished election: the revision last checked

    def run(self, stop: threading.Event) -> None:
        # In a thread, so that a long fit does not look like a death.
        heart = threading.Thread(target=self._keep_beating, args=(stop,), daemon=True)
        heart.start()
        while not stop.wait(POLL_SECONDS):
            try:
                self.step()
            except Unavailable as error:
                log.warning("database unavailable: %s", type(error).__name__)
                stop.wait(1)
        heart.join()
        with suppress(*Unavailable), self._database.write() as connection:
            lease.retire(connection, self.name)

    def _keep_beating(self, stop: threading.Event) -> None:
        while not stop.is_set():
            with suppress(*Unavailable), self._database.write() as connection:
                lease.beat(connection, self.name, self._clock())
            stop.wait(lease.HEARTBEAT_SECONDS)

    def step(self) -> None:
        """Bring every election up to date, once."""
        with self._database.read() as connection:
            listings = list_elections(connection)
            states = load_fit_states(connection)
        for gone in self._estimators.keys() - {listing.id for listing in listings}:
            del self._estimators[gone]
        for listing in listings:
            if listing.visibility is Visibility.DRAFT or listing.id not in states:
                continue
            try:
                self._tend(listing, states[listing.id])
            except Unavailable:
                raise
            except Exception as error:
                log.exception("fit failed: %s", listing.slug)
                with self._database.write() as connection:
                    record_error(connection, listing.id, repr(error)[:1000], self._clock())

    def _tend(self, listing: Listing, state: FitState) -> None:
        now, setup = self._clock(), listing.setup
        if listing.address_key and listing.time(now) > setup.moment(setup.closes) + ADDRESSES_KEPT:
            with self._database.write() as connection:
                erase_addresses(connection, listing.id)
        if self._settled.get(listing.id) == listing.revision:
            return
        with self._database.read() as connection:
            count = count_reports(connection, listing.id)
        mark = inputs_mark(listing, count, minute_to_estimate(listing, now))
        if mark == state.inputs:
            if setup.minute_at(listing.time(now)) > last_minute_accepted(setup) + 1:
                self._settled[listing.id] = listing.revision
                self._estimators.pop(listing.id, None)
            return
        just_failed = state.error_at is not None and now - state.error_at < RETRY_AFTER
        if just_failed and self._failed.get(listing.id) == mark:
            return
        if state.worker != self.name:
            state = self._claim(state)
        if state.worker != self.name:
            return
        self._failed[listing.id] = mark
        refit_and_publish(self._database, listing, state, self._estimator(listing), self._clock)
        del self._failed[listing.id]

    def _claim(self, state: FitState) -> FitState:
        with self._database.read() as connection:
            if state.worker in lease.living_workers(connection, self._clock()):
                return state
        with self._database.write() as connection:
            lease.beat(connection, self.name, self._clock())
            lease.claim(connection, state.election_id, self.name, self._clock())
            return load_fit_states(connection)[state.election_id]

    def _estimator(self, listing: Listing) -> Estimator:
        version, estimator = self._estimators.get(listing.id, (0, None))
        if estimator is None or version != listing.version:
            with self._database.read() as connection:
                estimator = Estimator(load_election(connection, listing), self._model)
            self._estimators[listing.id] = listing.version, estimator
        return estimator
