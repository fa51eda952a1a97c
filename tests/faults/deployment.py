"""The service as it is deployed: real commands in real processes, on the real clock."""

import datetime as dt
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path

import httpx

from app.clock import Pace, system_clock
from app.db import open_database
from app.elections.store import Visibility, save_election
from app.estimates.store import load_fit_states
from app.reports.store import add_file_reports, load_reports
from tests.postgres import free_port
from tests.service import wait_until

TURNOUT = [sys.executable, "-m", "app.cli"]
PATIENCE = 90  # seconds, for a machine busy with other tests


class Program:
    """A running command, with its children and its log."""

    def __init__(self, command, environment, log, port=None):
        self._log, self.url = log, port and f"http://127.0.0.1:{port}"
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                command,
                env=environment,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            )

    def log(self):
        return self._log.read_text()

    def events(self, *names):
        lines = (json.loads(line) for line in self.log().split("\n")[:-1] if line.startswith("{"))
        return [line for line in lines if line["event"] in names]

    def pid(self, job):
        """Of the latest "web" or "worker" process."""
        return wait_until(lambda: self.events(f"{job} started"), PATIENCE)[-1]["pid"]

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """With all its children, as when its machine is lost."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Deployment(ExitStack):
    def __init__(self, database_url, **settings):
        super().__init__()
        self.database_url, self.programs = database_url, []
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="turnout-")))
        self.client = self.enter_context(httpx.Client(timeout=20, trust_env=False, verify=False))
        inherited = {name: value for name, value in os.environ.items() if "TURNOUT_" not in name}
        named = {f"TURNOUT_{name.upper()}": value for name, value in settings.items()}
        own = {"TURNOUT_DATABASE_URL": database_url, "TMPDIR": str(self.folder)}
        self.environment = inherited | named | own

    @cached_property
    def database(self):
        return self.enter_context(closing(open_database(self.database_url)))

    def open(self, election, reports=(), minute=12 * 60, speed=1):
        """Store an election whose clock starts at `minute`, with the reports sent by then."""
        start = election.setup.moment(minute)
        end = election.setup.moment(election.setup.closes) + dt.timedelta(hours=1)
        pace = Pace(began_at=system_clock(), start=start, end=end, speed=speed)
        sent = [report for report in reports if report.arrived_at <= start]
        with self.database.write() as connection:
            listing = save_election(connection, election, Visibility.PUBLIC, pace)
            add_file_reports(connection, listing.id, election, sent, "a.csv", [None] * len(sent))
        self.election, self.listing = election, listing
        self.api = f"/api/v1/elections/{election.slug}"
        return self

    def start(self, *command, port=None):
        log = self.folder / f"{len(self.programs)}.log"
        self.programs.append(Program(list(map(str, command)), self.environment, log, port))
        self.callback(self.programs[-1].kill)
        return self.programs[-1]

    def serve(self, *options, port=None):
        port = port or free_port()
        return self.start(*TURNOUT, "serve", "--port", port, *options, port=port)

    def worker(self):
        return self.start(*TURNOUT, "worker")

    def run(self, *arguments):
        command = [*TURNOUT, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def estimate(self, site):
        """None while the site is away, or does not know the election yet."""
        with suppress(httpx.TransportError):
            response = self.client.get(f"{site.url}{self.api}/estimate")
            return response.json() if response.is_success else None

    def published(self, site, received=1):
        """Wait for a fresh estimate that has seen at least so many reports."""

        def fresh():
            found = self.estimate(site)
            return (
                found and not found["stale"] and found["reports"]["received"] >= received and found
            )

        return wait_until(fresh, PATIENCE)

    def stored(self):
        with self.database.read() as connection:
            return load_reports(connection, self.listing.id)

    def fit_state(self):
        with self.database.read() as connection:
            return load_fit_states(connection)[self.listing.id]
