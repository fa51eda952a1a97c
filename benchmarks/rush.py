"""Readers and voters at once, with the worker refitting: response times, and the estimate's lag."""

import asyncio
import gzip
import itertools
import math
import sys
import tempfile
import time
from contextlib import closing

import numpy as np
import orjson
import uvloop

from app.reports.report import Report
from benchmarks.city import BUSIEST_DAY, evening
from benchmarks.traffic import Answer, Client, get, post
from tests.faults.deployment import Deployment
from tests.postgres import Postgres

LOOK_SECONDS = 0.05


async def watch(client: Client, request: bytes, goal: int, give_up: float) -> dict[int, float]:
    """When a reader first saw each count of reports."""
    seen: dict[int, float] = {}
    last = b""
    while goal not in seen and time.perf_counter() < give_up:
        status, body = await client.exchange(request)
        if status == 200 and body != last:
            received, last = orjson.loads(gzip.decompress(body))["reports"]["received"], body
            seen.setdefault(received, time.perf_counter())
        await asyncio.sleep(LOOK_SECONDS)
    return seen


def p99(answers: list[Answer]) -> str:
    waits = [1000 * (answer.answered - answer.due) for answer in answers]
    return f"{np.percentile(waits, 99):,.0f} ms" if waits else ""


async def run(
    deployment: Deployment, url: str, to_send: list[Report], reads: int, seconds: int
) -> list[str]:
    election, estimate = deployment.election, get(f"{deployment.api}/estimate")
    home = f"/e/{election.slug}"
    # One read in nine is of a ward's page, so that every one is drawn anew for each estimate.
    turns = ([estimate, get(home)] * 4 + [get(f"{home}/wards/{ward}")] for ward in election.wards)
    pages = itertools.cycle(itertools.chain.from_iterable(turns))
    gap = seconds / len(to_send)
    with closing(Client(url)) as client:
        for _ in range(
            9 * len(election.wards)
        ):  # templates are compiled, and maps drawn, only once
            await client.exchange(next(pages))
        read, sent, seen = await asyncio.gather(
            client.send_all((row / reads, next(pages)) for row in range(reads * seconds)),
            client.send_all(
                (row * gap, post(election, one, row)) for row, one in enumerate(to_send)
            ),
            watch(client, estimate, BUSIEST_DAY + len(to_send), time.perf_counter() + seconds + 20),
        )
    lags = [
        next((at for received, at in seen.items() if received >= count), math.inf) - answer.answered
        for count, answer in enumerate(sent, BUSIEST_DAY + 1)
    ]
    errors = sum(one.status != 200 for one in read) + sum(one.status != 201 for one in sent)
    return [str(errors), p99(read), p99(sent), f"{np.median(lags):.1f} s", f"{max(lags):.1f} s"]


def measure(database_url: str, kind: str, reads: int, reports: float, seconds: int) -> None:
    election, before, to_send, minute = evening(BUSIEST_DAY, round(reports * seconds))
    with Deployment(database_url) as deployment:
        site = deployment.open(election, before, minute).serve()
        deployment.published(site)
        figures = uvloop.run(run(deployment, site.url, to_send, reads, seconds))
    load = f"{reads:,} reads and {reports:g} reports a second for {seconds} s, {kind}"
    print("", load, *figures, "", sep=" | ", flush=True)


def main(seconds: int = 60) -> None:
    print("| Load | Errors | Reads, p99 | Reports, p99 | Lag, median | Lag, worst |")
    print("|---" * 6 + "|")
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        measure(postgres.new_database(), "PostgreSQL", 20, 1.5, seconds // 4)
        measure(postgres.new_database(), "PostgreSQL", 2_000, 100, seconds)
        measure(f"sqlite:///{folder}/turnout.db", "SQLite", 2_000, 100, seconds // 2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
