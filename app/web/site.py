"""What every route needs: the settings, the clock, the database and the board."""

import asyncio
import datetime as dt
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request
from sqlalchemy import Connection

from app.clock import Clock
from app.db import Database
from app.messages import translatable
from app.settings import Settings
from app.web.board import POLL_SECONDS, Board
from app.web.committer import Committer
from app.web.metrics import Metrics
from app.web.showing import Showing

T = TypeVar("T")

# A voter is told to try again rather than kept waiting.
VOTER_WAIT_SECONDS = 3
NO_SUCH_ELECTION = translatable("There is no such election.")


class Site:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self.settings, self.database, self.clock = settings, database, clock
        self.board = Board(database, clock, settings.reports_per_address)
        self.metrics = Metrics(self.board, clock)
        # Apart from the shared pool, so that a stuck database cannot hold up anything else.
        self.database_threads = ThreadPoolExecutor(8, thread_name_prefix="database")
        self._committer = Committer(database, self.database_threads)

    async def showing(self, slug: str) -> Showing:
        showing = self.board.showing(slug)
        if showing is None:
            # It may have been stored a moment ago.
            await asyncio.sleep(2 * POLL_SECONDS)
            showing = self.board.showing(slug)
        if showing is None and not self.board.in_touch:
            raise TimeoutError
        if showing is None:
            raise HTTPException(404, NO_SUCH_ELECTION)
        return showing

    def time(self, showing: Showing) -> dt.datetime:
        """Now, by the election's own clock."""
        return showing.listing.time(self.clock())

    async def write(self, work: Callable[[Connection], T]) -> T:
        """Run `work` in a transaction. After a TimeoutError it may yet commit."""

        def transact() -> T:
            with self.database.write() as connection:
                return work(connection)

        return await self._promptly(transact)

    async def write_with_others(self, work: Callable[[Connection], T]) -> T:
        """Like `write`, but quicker in a crowd. Only for work that takes no election's lock."""
        async with asyncio.timeout(VOTER_WAIT_SECONDS):
            return await self._committer.write(work)

    async def read(self, work: Callable[[Connection], T]) -> T:
        def query() -> T:
            with self.database.read() as connection:
                return work(connection)

        return await self._promptly(query)

    async def _promptly(self, work: Callable[[], T]) -> T:
        async with asyncio.timeout(VOTER_WAIT_SECONDS):
            return await asyncio.get_running_loop().run_in_executor(self.database_threads, work)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def origin_of(request: Request) -> str:
    """The site's address, with no slash at the end."""
    return site_of(request).settings.public_url or str(request.base_url).rstrip("/")
