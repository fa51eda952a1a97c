"""An election's pages, each drawn once for each estimate however many readers ask.

Pages are redrawn on the event loop, one at a time, with rests between. A thread is far worse:
while it runs, every request waits several times over for its turn at the interpreter.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from app.web.prepared import Prepared

MOST_PAGES = 500
BACKLOG = 4  # pages waiting to be drawn
POPULAR_SECONDS = 10
LONGEST_REST = 0.02

Build = Callable[[], Prepared]


@dataclass(eq=False)
class _Page:
    read_at: float
    drawn: Prepared | None = None
    edition: object = None  # of `drawn`
    popular: bool = False  # read without a break since `drawn` was the latest
    drawing: asyncio.Task[Prepared] | None = None


class PageCache:
    def __init__(self) -> None:
        self._pages: dict[Hashable, _Page] = {}
        self._wanted: dict[_Page, tuple[object, Build]] = {}  # the latest edition asked for
        self._turn = asyncio.Lock()
        self._rest_until = 0.0

    async def get(self, key: Hashable, edition: object, build: Build) -> Prepared:
        """What `build` gives. In a backlog, a popular page's last edition stands in."""
        now = time.monotonic()
        page = self._pages[key] = self._pages.pop(key, _Page(now))
        if len(self._pages) > MOST_PAGES:
            del self._pages[next(iter(self._pages))]  # the one unread for longest
        page.popular &= now - page.read_at < POPULAR_SECONDS
        page.read_at = now
        if page.drawn and page.edition is edition:
            page.popular = True
            return page.drawn
        self._wanted[page] = edition, build
        page.drawing = page.drawing or asyncio.create_task(self._draw(page))
        if page.drawn and page.popular and len(self._wanted) > BACKLOG:
            return page.drawn
        return await asyncio.shield(page.drawing)

    async def _draw(self, page: _Page) -> Prepared:
        try:
            async with self._turn:
                await asyncio.sleep(self._rest_until - time.monotonic())
                began, (edition, build) = time.monotonic(), self._wanted[page]
                # The first time can take a second, for a map or an import: too long to block.
                drawn = build() if page.drawn else await asyncio.to_thread(build)
                self._rest_until = time.monotonic() + min(
                    (time.monotonic() - began) / 2, LONGEST_REST
                )
            page.drawn, page.edition, page.popular = drawn, edition, True
            return drawn
        finally:
            page.drawing = None
            del self._wanted[page]
