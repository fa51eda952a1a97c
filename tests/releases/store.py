"""Store a small simulated day as this release keeps it: python -m tests.releases.store

Run it once for each release. The files of earlier releases never change.
"""

import datetime as dt
import tempfile
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import update

from app.backup import back_up
from app.elections.store import save_results
from app.replay.simulated import simulated_city
from app.tables import publications
from tests.organizer import Console
from tests.service import Service

REPORT = {"ward": 2, "precinct": 3, "time": "09:00", "number": 57}


def store(path):
    town = simulated_city(dt.date(2026, 11, 3), precincts=24, wards=4, reports=60)
    with tempfile.TemporaryDirectory() as folder, Service(f"sqlite:///{folder}/a.db") as site:
        site.open(town.election, "12:00", town.reports).post(key="a key", **REPORT)
        console, home = Console(site), f"/console/e/{site.slug}"
        console.post(f"{home}/volunteers", name="The library").raise_for_status()
        console.post(f"{home}/reports/3/decision", decision="excluded").raise_for_status()
        site.open(town.election, "23:00", town.reports)
        with site.database.write() as connection:
            save_results(connection, site.listing.id, town.election, town.results)
            connection.execute(update(publications).values(worker=None))  # names this machine
        back_up(site.database, path)


if __name__ == "__main__":
    store(Path(__file__).with_name(f"{version('live-turnout')}.backup"))
