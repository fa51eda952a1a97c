"""One election as the public sees it at one moment."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from app.elections.election import Election
from app.elections.store import Listing
from app.estimates.document import Headline, LiveDocument
from app.estimates.expected import expected_counts
from app.reports.doubts import Expected
from app.web.prepared import Prepared

_MOST_PAGES = 500


@dataclass(frozen=True, eq=False)
class Showing:
    """Never changed: when anything in it would, the board makes a new one with no pages yet."""

    listing: Listing
    election: Election
    document: LiveDocument
    headlines: tuple[Headline, ...]  # the last one for each minute, oldest first
    over_limit: frozenset[str] = frozenset()  # sources that may send no more
    _pages: dict[Hashable, asyncio.Future[Prepared]] = field(default_factory=dict)

    @cached_property
    def expected(self) -> Expected:
        return expected_counts(self.election, self.document)

    async def page(self, key: Hashable, build: Callable[[], Prepared]) -> Prepared:
        """What `build` gives, run once in a thread however many readers ask."""
        page = self._pages.pop(key, None)
        if page is None or (page.done() and page.exception()):
            page = asyncio.get_running_loop().run_in_executor(None, build)
        self._pages[key] = page
        if len(self._pages) > _MOST_PAGES:
            del self._pages[next(iter(self._pages))]  # the one unread for longest
        return page.result() if page.done() else await asyncio.shield(page)
