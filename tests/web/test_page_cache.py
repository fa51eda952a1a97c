import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.web.page_cache import BACKLOG, PageCache

WARDS = range(BACKLOG + 2)


def run(test):
    """In a thread, because Playwright keeps a loop running in the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(test(), 60)).result()


def test_a_page_is_drawn_once_for_all_its_readers_and_again_after_a_failure():
    async def test():
        pages = PageCache()
        with pytest.raises(ZeroDivisionError):
            await pages.get("home", 1, lambda: 1 / 0)
        [first] = set(await asyncio.gather(*(pages.get("home", 1, object) for _ in range(9))))
        assert await pages.get("home", 1, object) is first
        assert await pages.get("home", 2, object) is not first

    run(test)


def read_every_ward(pages, edition):
    return asyncio.gather(*(pages.get(ward, edition, lambda: edition) for ward in WARDS))


def test_the_last_edition_stands_in_only_in_a_backlog():
    async def test():
        pages = PageCache()
        await read_every_ward(pages, "old")
        assert await read_every_ward(pages, "new") == ["new"] * BACKLOG + ["old"] * 2
        assert await read_every_ward(pages, "new") == ["new"] * len(WARDS)

    run(test)


def test_a_page_that_nobody_has_been_reading_never_stands_in(monkeypatch):
    monkeypatch.setattr("app.web.page_cache.POPULAR_SECONDS", 0)

    async def test():
        pages = PageCache()
        await read_every_ward(pages, "old")
        assert await read_every_ward(pages, "new") == ["new"] * len(WARDS)

    run(test)
