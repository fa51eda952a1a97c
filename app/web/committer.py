"""Writes that arrive together share one transaction, and so one wait for the disk."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection

from app.db import Database, Unavailable

T = TypeVar("T")
Work = Callable[[Connection], Any]

MOST_TOGETHER = 100


class Committer:
    def __init__(self, database: Database, threads: Executor) -> None:
        self._database, self._threads = database, threads
        self._waiting: dict[asyncio.Future[Any], Work] = {}
        self._committing: asyncio.Task[None] | None = None

    async def write(self, work: Callable[[Connection], T]) -> T:
        """What `work` gives, once it is committed. It may be rolled back and run again."""
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting[result] = work
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_all())
        try:
            return await result
        finally:
            self._waiting.pop(result, None)  # if its sender gave up before its turn

    async def _commit_all(self) -> None:
        while results := list(islice(self._waiting, MOST_TOGETHER)):
            await self._commit({result: self._waiting.pop(result) for result in results})

    async def _commit(self, batch: dict[asyncio.Future[Any], Work]) -> None:
        loop = asyncio.get_running_loop()
        try:
            values = await loop.run_in_executor(self._threads, self._transact, [*batch.values()])
        except Exception as error:
            alone = len(batch) == 1 or isinstance(error, Unavailable)
            for result, work in batch.items():
                if not alone:  # one write's fault must not fail the others
                    await self._commit({result: work})
                elif not result.done():
                    result.set_exception(error)
        else:
            for result, value in zip(batch, values, strict=True):
                if not result.done():
                    result.set_result(value)

    def _transact(self, works: Sequence[Work]) -> list[Any]:
        with self._database.write() as connection:
            return [work(connection) for work in works]
