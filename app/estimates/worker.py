"""The worker: it watches every election and refits those that have changed."""

import datetime as dt
import logging
import math
import os
import secrets
import socket
import threading
import time
from contextlib import suppress

from app.clock import Clock, system_clock
from app.db import Database, Unavailable
from app.elections.store import Listing, Visibility, list_elections, load_election
from app.estimates import lease
from app.estimates.fit import Estimator
from app.estimates.publish import inputs_mark, minute_to_estimate, refit_and_publish
from app.estimates.screen import Screen
from app.estimates.store import FitState, forget_flood, load_fit_states, record_error
from app.logs import Outage
from app.reports.judge import last_minute_accepted
from app.reports.store import count_reports, erase_addresses
from app.settings import Model

POLL_SECONDS = 0.1
REFIT_SECONDS = 1  # at most this often, because every web process redraws its pages after each
RETRY_AFTER = dt.timedelta(seconds=10)
STUCK_SECONDS = 120  # on one election: then the process ends, for its supervisor to replace
ADDRESSES_KEPT = dt.timedelta(days=7)

log = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, database: Database, model: Model = Model.STANDARD, clock: Clock = system_clock
    ) -> None:
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
        self._database, self._model, self._clock = database, model, clock
        self._screens: dict[int, tuple[int, Screen]] = {}  # by election: its version, too
        self._failed: dict[int, str] = {}  # by election: the inputs that it failed on
        self._settled: dict[int, int] = {}  # by finished election: the revision last checked
        self._progressed = self._refitted = time.monotonic()

    def run(self, stop: threading.Event) -> None:
        log.info("worker started", extra={"worker": self.name})
        # In a thread, so that a long fit does not look like a death.
        heart = threading.Thread(target=self._keep_beating, args=(stop,), daemon=True)
        heart.start()
        outage = Outage(log)
        while not stop.wait(POLL_SECONDS):
            began = self._progressed = time.monotonic()
            try:
                self.step()
                outage.end()
                if self._refitted > began:
                    stop.wait(began + REFIT_SECONDS - POLL_SECONDS - time.monotonic())
            except Unavailable as error:
                outage.begin(error)
                stop.wait(1)
        heart.join()
        with suppress(*Unavailable), self._database.write() as connection:
            lease.retire(connection, self.name)
        log.info("worker stopped", extra={"worker": self.name})

    def _keep_beating(self, stop: threading.Event) -> None:
        while not stop.is_set():
            if time.monotonic() - self._progressed > STUCK_SECONDS:
                log.error("worker stuck", extra={"worker": self.name})
                os._exit(1)
            with suppress(*Unavailable), self._database.write() as connection:
                lease.beat(connection, self.name, self._clock())
            stop.wait(lease.HEARTBEAT_SECONDS)

    def step(self) -> None:
        """Bring every election up to date, once."""
        with self._database.read() as connection:
            states = load_fit_states(connection)
            listings = [one for one in list_elections(connection) if one.id in states]
        for gone in self._screens.keys() - {listing.id for listing in listings}:
            del self._screens[gone]
        # The quickest first, so that one which is slow, or kills the process, holds up no other.
        for listing in sorted(listings, key=lambda one: states[one.id].fit_seconds or math.inf):
            self._progressed = time.monotonic()
            try:
                self._erase_old_addresses(listing)
                if listing.visibility is not Visibility.DRAFT:
                    self._tend(listing, states[listing.id])
            except Unavailable:
                self._failed.pop(listing.id, None)
                raise
            except Exception as error:
                log.exception("fit failed", extra={"election": listing.slug})
                with self._database.write() as connection:
                    record_error(connection, listing.id, repr(error)[:1000], self._clock())

    def _erase_old_addresses(self, listing: Listing) -> None:
        # A replay's own clock stops at its end, but visitors' addresses are real.
        setup, pace = listing.setup, listing.pace
        held_at = pace.began_at if pace else setup.moment(setup.closes)
        if listing.address_key and self._clock() >= held_at + ADDRESSES_KEPT:
            with self._database.write() as connection:
                erase_addresses(connection, listing.id)
                forget_flood(connection, listing.id)
            self._screens.pop(listing.id, None)
            log.info("addresses erased", extra={"election": listing.slug})

    def _tend(self, listing: Listing, state: FitState) -> None:
        if self._settled.get(listing.id) == listing.revision:
            return
        now, setup = self._clock(), listing.setup
        with self._database.read() as connection:
            count = count_reports(connection, listing.id)
        mark = inputs_mark(listing, count, minute_to_estimate(listing, now))
        if mark == state.inputs and not state.failing:
            if setup.minute_at(listing.time(now)) > last_minute_accepted(setup) + 1:
                self._settled[listing.id] = listing.revision
                self._screens.pop(listing.id, None)
            return
        just_failed = state.error_at is not None and now - state.error_at < RETRY_AFTER
        if just_failed and self._failed.get(listing.id) == mark:
            return
        if state.worker != self.name:
            state = self._claim(listing, state)
        if state.worker != self.name:
            return
        self._failed[listing.id] = mark
        log.debug("refitting", extra={"election": listing.slug})
        refit_and_publish(self._database, listing, state, self._screen(listing), self._clock)
        del self._failed[listing.id]
        self._refitted = time.monotonic()
        log.debug("refitted", extra={"election": listing.slug, "reports": count})

    def _claim(self, listing: Listing, state: FitState) -> FitState:
        with self._database.read() as connection:
            if state.worker in lease.living_workers(connection, self._clock()):
                return state
        with self._database.write() as connection:
            lease.beat(connection, self.name, self._clock())
            if lease.claim(connection, listing.id, self.name, self._clock()):
                log.info("election taken", extra={"election": listing.slug, "worker": self.name})
            return load_fit_states(connection).get(listing.id, state)

    def _screen(self, listing: Listing) -> Screen:
        version, screen = self._screens.get(listing.id, (0, None))
        if screen is None or version != listing.version:
            with self._database.read() as connection:
                screen = Screen(Estimator(load_election(connection, listing), self._model))
            self._screens[listing.id] = listing.version, screen
        return screen
