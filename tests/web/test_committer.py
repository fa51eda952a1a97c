import asyncio
import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import exc, insert, select

from app.tables import workers
from app.web.committer import Committer


@pytest.fixture
def write_together(database):
    """Gives each write's transaction or its error, and the names that were stored."""

    def add(name):
        def work(connection):
            connection.execute(insert(workers).values(name=name, seen_at=dt.datetime.now(dt.UTC)))
            return connection.get_transaction()

        return work

    def write_together(*names):
        async def write():
            committer = Committer(database, threads)
            writes = (committer.write(add(name)) for name in names)
            return await asyncio.gather(*writes, return_exceptions=True)

        with ThreadPoolExecutor(2) as threads, database.read() as connection:
            results = threads.submit(asyncio.run, write()).result()
            return results, sorted(connection.scalars(select(workers.c.name)))

    return write_together


def test_writes_that_arrive_together_share_a_transaction(write_together):
    transactions, stored = write_together("a", "b", "c")
    assert len(set(transactions)) == 1
    assert stored == ["a", "b", "c"]


def test_one_writes_fault_fails_no_other(write_together):
    results, stored = write_together("a", "a", "b")
    assert [isinstance(one, exc.IntegrityError) for one in results] == [False, True, False]
    assert stored == ["a", "b"]
