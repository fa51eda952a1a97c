"""Memory and storage through a whole day at ten times the busiest real one, replayed fast."""

import asyncio
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing

import uvloop
from sqlalchemy import text

from app.clock import system_clock
from app.replay.simulated import Script
from benchmarks.city import BUSIEST_DAY, city
from benchmarks.traffic import Client, get, post
from tests.faults.deployment import Deployment, Program
from tests.postgres import Postgres

READS, PERIODS = 50, 5
LANGUAGES = ("en", "es")


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


def print_period(deployment: Deployment, site: Program, seconds: float) -> None:
    """Watch for so long. Memory is the least and the most: a fit takes some, then gives it back."""
    sizes = {site.pid(job): [] for job in ("web", "worker")}
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for pid, seen in sizes.items():
            seen.append(resident_megabytes(pid))
        time.sleep(0.3)
    with deployment.database.read() as connection:
        stored = connection.scalar(text("SELECT pg_database_size(current_database())")) / 1e6
        reports = connection.scalar(text("SELECT count(*) FROM reports"))
    now = deployment.listing.time(system_clock()).astimezone(deployment.election.setup.zone)
    counts = (f"{reports:,}", f"{deployment.fit_state().version:,}")
    memory = (f"{min(seen):.0f} to {max(seen):.0f} MB" for seen in sizes.values())
    print("", f"{now:%H:%M}", *counts, *memory, f"{stored:.0f} MB", "", sep=" | ", flush=True)


async def replay(
    deployment: Deployment, site: Program, script: Script, seconds: int
) -> Counter[int]:
    """Counts the answers by status."""
    election, pace = script.election, deployment.listing.pace
    closes, home = election.setup.moment(election.setup.closes), f"/e/{election.slug}"
    paths = [home, f"{home}/report", f"{home}/widget", f"{deployment.api}/estimate"]
    paths += [f"{home}/wards/{ward}" for ward in election.wards[:8]]
    pages = [get(f"{path}?lang={language}") for path in paths for language in LANGUAGES]
    wait = (pace.began_at - system_clock()).total_seconds()
    reports = (
        (
            wait + 0.1 + (min(one.arrived_at, closes) - pace.start).total_seconds() / pace.speed,
            post(election, one, row),
        )
        for row, one in enumerate(script.reports)
    )

    async def sample() -> None:
        for _ in range(PERIODS):
            await asyncio.to_thread(print_period, deployment, site, seconds / PERIODS)

    with closing(Client(site.url)) as client:
        reads = ((wait + row / READS, pages[row % len(pages)]) for row in range(READS * seconds))
        read, sent, _ = await asyncio.gather(
            client.send_all(reads), client.send_all(reports), sample()
        )
    return Counter(answer.status for answer in read + sent)


def main(seconds: int = 75) -> None:
    script = city(10 * BUSIEST_DAY)
    setup = script.election.setup
    print("| Until | Reports | Refits | Web process | Worker | PostgreSQL |\n" + "|---" * 6 + "|")
    with Postgres() as postgres, Deployment(postgres.new_database()) as deployment:
        site = deployment.serve()
        site.pid("web"), site.pid("worker")
        speed = 60 * (setup.closes - setup.opens) / seconds
        deployment.open(script.election, minute=setup.opens, speed=speed).published(site, 0)
        statuses = uvloop.run(replay(deployment, site, script, seconds))
        deployment.published(site, len(deployment.stored()))
        print_period(deployment, site, 2)
    print(f"Answers by status: {dict(statuses)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
