"""The latest of every election, in memory, so that a reader costs no query."""

import datetime as dt
import logging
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
from app.estimates.public import public_document
from app.estimates.store import FitState, load_fit_states, load_headlines, load_public
from app.web.showing import Showing

POLL_SECONDS = 0.2
OUT_OF_TOUCH_SECONDS = 5
# While polls are open the worker refits every minute, even with no new reports.
STALE_AFTER = dt.timedelta(minutes=3)

log = logging.getLogger(__name__)


@dataclass
class _Loaded:
    listing: Listing
    state: FitState
    election: Election
    public: PublicDocument
    headlines: dict[str, Headline] = field(default_factory=dict)  # by as_of
    last_headline: int = 0
    showing: Showing | None = None


class Board:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        self._loaded: dict[str, _Loaded] = {}
        self._refreshing = threading.Lock()
        self._refreshed = time.monotonic()

    def watch(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            try:
                self.refresh()
            except Unavailable as error:
                log.warning("database unavailable: %s", type(error).__name__)
                stop.wait(1)
            except Exception:
                log.exception("cannot read the elections")
                stop.wait(5)

    def refresh(self) -> None:
        with self._refreshing, self._database.read() as connection:
            listings, states = list_elections(connection), load_fit_states(connection)
            loaded = {}
            for listing in listings:
                if listing.visibility is Visibility.DRAFT or listing.id not in states:
                    continue
                try:
                    loaded[listing.slug] = self._load(connection, listing, states[listing.id])
                except Unavailable:
                    raise
                except Exception:
                    log.exception("cannot load %s", listing.slug)
            self._loaded, self._refreshed = loaded, time.monotonic()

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
        new = _Loaded(listing, state, election, public)
        if old:
            new.headlines, new.last_headline = old.headlines.copy(), old.last_headline
        for headline_id, headline in load_headlines(connection, listing.id, new.last_headline):
            new.headlines[headline["as_of"]], new.last_headline = headline, headline_id
        return new

    @property
    def in_touch(self) -> bool:
        return time.monotonic() - self._refreshed < OUT_OF_TOUCH_SECONDS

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
            showing = Showing(listing, loaded.election, document, (*loaded.headlines.values(),))
            loaded.showing = showing
        return showing

    def _condition(self, loaded: _Loaded) -> tuple[str, bool]:
        setup, state, now = loaded.listing.setup, loaded.state, self._clock()
        minute = setup.minute_at(loaded.listing.time(now))
        if minute < setup.opens:
            return "before", not self.in_touch
        reached = setup.minute_at(dt.datetime.fromisoformat(loaded.public["as_of"]))
        overdue = reached < setup.closes and (
            state.fitted_at is not None and now - state.fitted_at > STALE_AFTER
        )
        stale = overdue or state.failing or not self.in_touch
        if loaded.public["total"] is None:
            return "closed" if minute >= setup.closes else "waiting", stale
        return "closed" if reached >= setup.closes else "live", stale

    def listed(self) -> list[Showing]:
        """Public elections, the latest first."""
        showings = (self.showing(slug) for slug in self._loaded)
        return [one for one in showings if one and one.listing.visibility is Visibility.PUBLIC]

    def current(self) -> Showing | None:
        """The election nearest to now."""
        now = self._clock()

        def distance(showing: Showing) -> dt.timedelta:
            setup = showing.listing.setup
            return abs(showing.listing.time(now) - setup.moment((setup.opens + setup.closes) // 2))

        return min(self.listed(), key=distance, default=None)
