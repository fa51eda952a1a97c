"""What the pages of an election's day share: reading it, acting on it, and saying what was done."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Path, Request, Response
from sqlalchemy import Connection

from app.elections.election import Election
from app.elections.store import Listing, load_election
from app.errors import InputError
from app.estimates.review import Review
from app.estimates.store import FitState, load_fit_states, load_inspection
from app.reports.moderation import find_act
from app.reports.search import Search
from app.reports.selection import (
    LARGEST_ID,
    Filters,
    Selection,
    place_name,
    select_reports,
    source_name,
)
from app.web.console.access import see_other
from app.web.console.page import console_page, console_path
from app.web.site import site_of

PREFIX = "/e/{slug}"

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]


@dataclass(frozen=True, eq=False)
class Day:
    request: Request
    listing: Listing
    connection: Connection

    @cached_property
    def election(self) -> Election:
        showing, listing = site_of(self.request).board.showing(self.listing.slug), self.listing
        if showing and (showing.listing.id, showing.listing.version) == (
            listing.id,
            listing.version,
        ):
            return showing.election
        return load_election(self.connection, listing)

    @cached_property
    def review(self) -> Review:
        return Review(self.election, load_inspection(self.connection, self.listing.id))

    @cached_property
    def state(self) -> FitState:
        return load_fit_states(self.connection)[self.listing.id]

    @property
    def flooding(self) -> list[str]:
        return self.state.flood["sources"] if self.state.flood else []

    @cached_property
    def flood_reports(self) -> int:
        """How many still wait: the alert itself lasts until the refit after an act."""
        waiting = self.select(Filters(flood=True, undecided=True))
        return self.search.count(waiting.which) if self.flooding else 0

    @property
    def search(self) -> Search:
        return Search(self.connection, self.listing.id)

    def select(self, filters: Filters) -> Selection:
        return select_reports(self.election, filters, self.flooding)

    def page(self, template: str, /, **context: Any) -> Response:
        """With the act that `?done=` names, so that it can be undone at once."""
        request, query = self.request, dict(self.request.query_params)
        done = query.pop("done", "")[:9]
        act = find_act(self.connection, self.listing.id, int(done)) if done.isdecimal() else None
        here = request.url.path.removeprefix(f"/console/e/{self.listing.slug}")
        common: dict[str, Any] = {
            "done": act,
            "query": query,
            "back": f"{here}?{urlencode(query)}".rstrip("?"),
            "election": self.election,
            "flood_reports": self.flood_reports,
            "place_name": lambda precinct: place_name(self.election, precinct),
            "source_name": source_name,
            "status": 422 if context.get("error") else 200,
        }
        return console_page(
            request, f"console/{template}.html", listing=self.listing, **common | context
        )


@contextmanager
def day_of(request: Request, listing: Listing) -> Iterator[Day]:
    with site_of(request).database.read() as connection:
        yield Day(request, listing, connection)


def act(
    request: Request, listing: Listing, back: str, work: Callable[[Connection], int]
) -> Response:
    """Commit `work`, which gives its act's id, and return to `back` within the election's pages."""
    try:
        with site_of(request).database.write() as connection:
            act_id = work(connection)
    except InputError as error:
        with day_of(request, listing) as day:
            return day.page("refused", error=error, address=_address(listing, back))
    address = _address(listing, back)
    return see_other(f"{address}{'&' if '?' in address else '?'}done={act_id}#done")


def _address(listing: Listing, back: str) -> str:
    return console_path(listing) + (back if back.startswith(("/", "?")) else "")
