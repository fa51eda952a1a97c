"""One election as the public sees it at one moment."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from app.elections.election import Election
from app.elections.store import Listing
from app.estimates.document import Headline, LiveDocument
from app.estimates.expected import expected_counts
from app.reports.doubts import Expected
from app.web.page_cache import PageCache
from app.web.prepared import Prepared


@dataclass(frozen=True, eq=False)
class Showing:
    """Never changed: when anything in it would, the board makes a new one."""

    listing: Listing
    election: Election
    document: LiveDocument
    headlines: tuple[Headline, ...]  # the last one for each minute, oldest first
    over_limit: frozenset[str] = frozenset()  # sources that may send no more
    pages: PageCache = field(default_factory=PageCache)  # shared with the showings before it
    _edition: object = field(default_factory=object)

    @cached_property
    def expected(self) -> Expected:
        return expected_counts(self.election, self.document)

    async def page(self, key: Hashable, build: Callable[[], Prepared]) -> Prepared:
        """What `build` gives, run once however many readers ask. It must not wait on anything."""
        return await self.pages.get(key, self._edition, build)
