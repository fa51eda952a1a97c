"""The latest of every election, in memory, so that a reader costs no query."""

import datetime as dt
import logging
import math
import threading
import time
from dataclasses import dataclass, field

from sqlalchemy import Connection

from app.clock import Clock
from app.db import Database, Unavailable
from app.elections.election import Election
from app.elections.store import Listing, Visibility, list_elections, load_election
from app.estimates.document import Headline, LiveDocument, PublicDocument
from app.estimates.fit import Estimator
from app.estimates.lease import living_workers
from app.estimates.public import public_document
from app.estimates.store import FitState, load_fit_states, load_headlines, load_public
from app.logs import Outage
from app.reports.store import sources_over
from app.web.page_cache import PageCache
from app.web.showing import Showing

POLL_SECONDS = 0.2
OUT_OF_TOUCH_SECONDS = 5
# While polls are open the worker refits every minute, even with no new reports.
STALE_MINUTES = 3

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Loaded:
    listing: Listing
    state: FitState
    election: Election
    public: PublicDocument
    over_limit: frozenset[str]
    headlines: dict[str, Headline] = field(default_factory=dict)  # by as_of
    last_headline: int = 0
    showing: Showing | None = None
    pages: PageCache = field(default_factory=PageCache)


class Board:
    def __init__(self, database: Database, clock: Clock, reports_per_address: int) -> None:
        self._database, self._clock, self._limit = database, clock, reports_per_address
        self._loaded: dict[str, _Loaded] = {}
        self._unreadable: dict[int, tuple[Listing, FitState]] = {}  # by election: as it was then
        self._refreshing = threading.Lock()
        self._refreshed = -math.inf
        self._changes = 0
        self._outage = Outage(log)
        self.workers = 0

    def watch(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            self.poll()

    def poll(self) -> None:
        try:
            self.refresh()
        except Exception as error:
            self._outage.begin(error)

    def refresh(self) -> None:
        with self._refreshing, self._database.read() as connection:
            listings, states = list_elections(connection), load_fit_states(connection)
            self.workers = len(living_workers(connection, self._clock()))
            loaded = {
                listing.slug: one
                for listing in listings
                if listing.visibility is not Visibility.DRAFT and listing.id in states
                if (one := self._latest_readable(connection, listing, states[listing.id]))
            }
            if loaded != self._loaded:
                self._loaded = loaded
                self._changes += 1
            self._refreshed = time.monotonic()
            self._outage.end()

    def _latest_readable(
        self, connection: Connection, listing: Listing, state: FitState
    ) -> _Loaded | None:
        if self._unreadable.get(listing.id) != (listing, state):
            try:
                loaded = self._load(connection, listing, state)
            except Unavailable:
                raise
            except Exception:
                log.exception("cannot load an election", extra={"election": listing.slug})
                self._unreadable[listing.id] = listing, state
                self._changes += 1
            else:
                self._unreadable.pop(listing.id, None)
                return loaded
        return self._loaded.get(listing.slug)

    def _load(self, connection: Connection, listing: Listing, state: FitState) -> _Loaded:
        old = self._loaded.get(listing.slug)
        if old and (old.listing, old.state) == (listing, state):
            return old
        if old and old.listing.id != listing.id:
            old = None
        unchanged = old and old.listing.version == listing.version
        election = old.election if old and unchanged else load_election(connection, listing)
        public = load_public(connection, listing.id)
        if public is None:
            empty = Estimator(election).estimate([], listing.setup.opens).document
            public = public_document(election, empty, [], listing.time(self._clock()), None)
        over_limit = sources_over(connection, listing.id, self._limit)
        new = _Loaded(listing, state, election, public, over_limit)
        if old:
            new.headlines, new.last_headline = old.headlines.copy(), old.last_headline
        if old and unchanged:
            new.pages = old.pages
        for headline_id, headline in load_headlines(connection, listing.id, new.last_headline):
            new.headlines[headline["as_of"]], new.last_headline = headline, headline_id
        return new

    @property
    def in_touch(self) -> bool:
        silence = time.monotonic() - self._refreshed
        return silence < OUT_OF_TOUCH_SECONDS and not self._outage.ongoing

    @property
    def edition(self) -> tuple[int, bool]:
        """Until this or the time changes, no showing does."""
        return self._changes, self.in_touch

    def showing(self, slug: str) -> Showing | None:
        loaded = self._loaded.get(slug)
        if loaded is None:
            return None
        listing, showing = loaded.listing, loaded.showing
        phase, stale = self._condition(loaded)
        if not showing or (showing.document["phase"], showing.document["stale"]) != (phase, stale):
            document = LiveDocument(
                **loaded.public,
                phase=phase,
                stale=stale,
                paused=listing.paused,
                notice=listing.notice,
                simulated=listing.setup.simulated,
            )
            headlines = tuple(loaded.headlines.values())
            showing = loaded.showing = Showing(
                listing, loaded.election, document, headlines, loaded.over_limit, loaded.pages
            )
        return showing

    def _condition(self, loaded: _Loaded) -> tuple[str, bool]:
        setup, state, now = loaded.listing.setup, loaded.state, self._clock()
        minute = setup.minute_at(loaded.listing.time(now))
        if minute < setup.opens:
            return "before", not self.in_touch
        reached = setup.minute_at(dt.datetime.fromisoformat(loaded.public["as_of"]))
        behind = reached < setup.closes and minute - reached > STALE_MINUTES
        # A replay's clock is always minutes ahead, so the wait is measured by the real one too.
        waited = (now - (state.fitted_at or now)).total_seconds() > 60 * STALE_MINUTES
        overdue = behind and waited and not loaded.listing.paused
        broken = state.failing or loaded.listing.id in self._unreadable
        stale = overdue or broken or not self.in_touch
        if loaded.public["total"] is None:
            return "closed" if minute >= setup.closes else "waiting", stale
        return "closed" if reached >= setup.closes else "live", stale

    def listed(self) -> list[Showing]:
        """Public elections, the latest first."""
        showings = (self.showing(slug) for slug in self._loaded)
        return [one for one in showings if one and one.listing.visibility is Visibility.PUBLIC]

    def fit_states(self) -> list[tuple[Showing, FitState]]:
        loaded = self._loaded.items()
        return [(showing, one.state) for slug, one in loaded if (showing := self.showing(slug))]

    def current(self) -> Showing | None:
        """The election nearest to now."""
        now = self._clock()

        def distance(showing: Showing) -> dt.timedelta:
            setup = showing.listing.setup
            return abs(showing.listing.time(now) - setup.moment((setup.opens + setup.closes) // 2))

        return min(self.listed(), key=distance, default=None)
