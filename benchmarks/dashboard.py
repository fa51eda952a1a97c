"""What the dashboard's pages cost to draw after a refit, in one language, and to download."""

import datetime as dt
import tempfile
import time
from statistics import median

from app.replay.simulated import simulated_city
from tests.service import Service

# Precincts and wards: Philadelphia's, and a place six times the size.
SIZES = ((1_703, 66), (10_000, 200))
PAGES = {"Dashboard": "", "A ward": "/wards/05", "Map of precincts": "/precinct-map"}
REFITS = 5


def measure(precincts: int, wards: int) -> None:
    city = simulated_city(dt.date(2026, 11, 3), precincts, wards, reports=2_000)
    times: dict[str, list[float]] = {name: [] for name in PAGES}
    sizes = {}
    with tempfile.TemporaryDirectory() as folder, Service(f"sqlite:///{folder}/t.db") as service:
        service.open(city.election, at="15:00", reports=city.reports)
        for minute in range(1 + REFITS):
            service.set_time(f"15:{minute:02d}")
            service.refit()
            for name, path in PAGES.items():
                started = time.process_time()
                response = service.client.get(f"/e/{service.slug}{path}").raise_for_status()
                times[name].append(1000 * (time.process_time() - started))
                sizes[name] = response.num_bytes_downloaded / 1000
    print(f"{f'{precincts:,} precincts':20}{'First, ms':>12}{'Each refit':>12}{'KB, gzip':>12}")
    for name, (first, *later) in times.items():
        print(f"  {name:18}{first:12,.0f}{median(later):12,.0f}{sizes[name]:12,.0f}")


if __name__ == "__main__":
    print("Processor time, the request included")
    for size in SIZES:
        measure(*size)
