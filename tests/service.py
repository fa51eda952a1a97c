"""The real site on a loopback port, with a clock and a worker that a test moves by hand."""

import datetime as dt
import itertools
import socket
import threading
import time
from ipaddress import IPv4Address

import httpx
import uvicorn

from app.db import open_database
from app.elections.setup import clock_time
from app.elections.store import Visibility, save_election
from app.estimates.worker import Worker
from app.reports.spelling import read_time
from app.reports.store import add_file_reports, load_reports
from app.settings import Settings
from app.web.main import create_app


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class Service:
    def __init__(self, database_url, **settings):
        self.now = dt.datetime.now(dt.UTC)
        self.settings = Settings(database_url=database_url, **settings)
        self.database = open_database(database_url)
        self.worker = Worker(self.database, self.settings.model, self.clock)
        self.app = create_app(self.settings, self.clock)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
        # From the range kept for benchmarks. They only ever appear in a header.
        self._addresses = (str(IPv4Address("198.18.0.1") + n) for n in itertools.count())
        config = uvicorn.Config(
            self.app, log_config=None, access_log=False, proxy_headers=False, timeout_keep_alive=600
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))

    def __enter__(self):
        self._thread.start()
        wait_until(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self.client.close()
        self._server.config.timeout_graceful_shutdown = 1
        self._server.should_exit = True
        self._thread.join()
        self.database.close()

    def clock(self):
        return self.now

    def open(self, election, at="12:00", reports=(), visibility=Visibility.PUBLIC):
        """Store an election with those of `reports` sent by then, and publish its estimate."""
        self.election, self.slug = election, election.slug
        self.set_time(at)
        sent = [report for report in reports if report.arrived_at <= self.now]
        with self.database.write() as connection:
            self.listing = save_election(connection, election, visibility)
            add_file_reports(
                connection, self.listing.id, election, sent, "a.csv", [None] * len(sent)
            )
        self.refit()
        return self

    def set_time(self, at, days_later=0):
        self.now = self.election.setup.moment(read_time(at) + days_later * 24 * 60)

    def refit(self):
        self.worker.step()
        self.app.state.site.board.refresh()

    def post(self, address=None, key=None, **fields):
        """Send a report to the API, by default from an address that has sent no other."""
        headers = {"X-Forwarded-For": address or next(self._addresses)}
        headers |= {"Idempotency-Key": key} if key else {}
        path = f"/api/v1/elections/{self.slug}/submissions"
        return self.client.post(path, json=fields, headers=headers)

    def send(self, report, **options):
        return self.post(
            ward=self.election.ward_of(report.precinct),
            precinct=self.election.directory.short_name(report.precinct),
            time=clock_time(report.minute),
            number=report.number,
            **options,
        )

    def estimate(self):
        return self.client.get(f"/api/v1/elections/{self.slug}/estimate").json()

    def stored(self):
        with self.database.read() as connection:
            return load_reports(connection, self.listing.id)
