"""How long the console's pages and acts take at 100,000 reports, on both databases."""

import datetime as dt
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import httpx

from app.files.submissions import submissions_csv
from app.replay.simulated import Script, simulated_city
from app.reports.sender import Channel, Sender
from app.reports.store import add_report
from tests.organizer import Console
from tests.postgres import Postgres
from tests.service import Service

REPORTS = 100_000
PAGES = {
    "Queue": "",
    "Reports, most suspicious first": "/reports",
    "Reports, page 1,500": "/reports?page=1500",
    "Reports in one ward": "/reports?ward=5",
    "Reports sent in one hour": "/reports?clock=sent&start=9:00&end=10:00",
    "Reports from one source": "/reports?source=a.csv&order=latest",
    "One report": "/reports/50000",
    "Plot": "/plot",
}


def milliseconds(request: Callable[[], httpx.Response], repeats: int = 1) -> float:
    def once() -> float:
        started = time.perf_counter()
        request().raise_for_status()
        return 1000 * (time.perf_counter() - started)

    return median(once() for _ in range(repeats))


def crowd(service: Service, city: Script) -> None:
    """Forty addresses go past their allowance, and half of them far past it."""
    senders = [Sender(Channel.API, f"{n:016x}") for n in range(40) for _ in range(30 + n % 2 * 50)]
    with service.database.write() as connection:
        for sender, report in zip(senders, city.reports[::40], strict=False):
            add_report(connection, service.listing.id, city.election, report, sender)
    service.refit()


def measure(url: str, city: Script) -> dict[str, float]:
    with Service(url) as service:
        service.open(city.election, at="23:59", reports=city.reports)
        crowd(service, city)
        print(f"{len(service.stored()):,} reports on {service.database.url.get_backend_name()}")
        console, home = Console(service), f"/console/e/{service.slug}"
        times = {
            name: milliseconds(partial(console.get, home + path), repeats=5)
            for name, path in PAGES.items()
        }
        for name, path, filters in (
            ("one report", "/reports/50000/decision", {}),
            ("a ward", "/reports", {"ward": "5"}),
            ("every report", "/reports", {}),
        ):
            post = partial(console.post, back="/log")
            times[f"Exclude {name}"] = milliseconds(
                partial(post, home + path, decision="excluded", **filters)
            )
            undo = re.findall(r'action="([^"]+/undo)"', console.get(f"{home}/log").text)[0]
            times[f"Undo excluding {name}"] = milliseconds(partial(post, undo))
        file = ("day.csv", submissions_csv(city.election, city.reports))
        upload = partial(console.post, f"{home}/upload", files={"file": file})
        return times | {"Upload them all again": milliseconds(upload)}


def main() -> None:
    city = simulated_city(dt.date(2026, 11, 3), precincts=1_703, wards=66, reports=REPORTS)
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        urls = (f"sqlite:///{folder}/turnout.db", postgres.new_database())
        sqlite, postgresql = (measure(url, city) for url in urls)
    print(f"{'Milliseconds':34}{'SQLite':>12}{'PostgreSQL':>12}")
    for name in sqlite:
        print(f"{name:34}{sqlite[name]:12,.0f}{postgresql[name]:12,.0f}")


if __name__ == "__main__":
    main()
