"""Voters who keep sending through a fault, and the audit of what became of their reports."""

import itertools
import threading
from collections import Counter
from ipaddress import IPv4Address

import httpx

from tests.faults.deployment import PATIENCE
from tests.service import wait_until

MINUTE = 9 * 60


class Voters:
    """Each tries until it is thanked, with one key but from a new address, as a phone might."""

    def __init__(self, deployment, *sites):
        self._deployment, self._sites = deployment, sites
        self._numbers, self._attempts = itertools.count(), itertools.count()
        self._enough, self._abandoned = threading.Event(), threading.Event()
        self._threads = [threading.Thread(target=self._keep_sending) for _ in range(3)]
        self.acknowledged, self.statuses = [], []

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._abandoned.set()
        self._finish()

    def _finish(self):
        self._enough.set()
        wait_until(lambda: not any(thread.is_alive() for thread in self._threads), PATIENCE)

    def _keep_sending(self):
        precincts = self._deployment.election.precincts
        while not self._enough.wait(0.1):
            laps, place = divmod(next(self._numbers), len(precincts))
            while not self._send(precincts[place], 50 + laps):
                if self._abandoned.wait(0.1):
                    return
            self.acknowledged.append((precincts[place].id, MINUTE, 50 + laps))

    def _send(self, precinct, number):
        attempt, deployment = next(self._attempts), self._deployment
        site = self._sites[attempt % len(self._sites)]
        try:
            response = deployment.client.post(
                f"{site.url}{deployment.api}/submissions",
                json={
                    "ward": precinct.ward,
                    "precinct": precinct.id,
                    "time": "09:00",
                    "number": number,
                },
                headers={
                    "Idempotency-Key": f"{precinct.id}/{number}",
                    # From the range kept for benchmarks. It only ever appears in a header.
                    "X-Forwarded-For": str(IPv4Address("198.18.0.1") + attempt),
                },
            )
        except httpx.TransportError:
            return False
        self.statuses.append(response.status_code)
        return response.is_success

    def send(self, more=10):
        """Wait until so many more have been acknowledged."""
        goal = len(self.acknowledged) + more
        wait_until(lambda: len(self.acknowledged) >= goal, PATIENCE)

    def turned_away(self):
        """Wait until one more has been told to try again."""
        before = self.statuses.count(503)
        wait_until(lambda: self.statuses.count(503) > before, PATIENCE)

    def audit(self, site):
        """Reports get through again, and each that was acknowledged is stored and counted once."""
        self.send()
        self._finish()
        stored = self._deployment.stored()
        sent = (one.report for one in stored if one.channel == "api")
        assert Counter((one.precinct, one.minute, one.number) for one in sent) == Counter(
            self.acknowledged
        )
        assert set(self.statuses) <= {200, 201, 503}
        estimate = self._deployment.published(site, len(stored))
        distinct = {(one.report.precinct, one.report.minute, one.report.number) for one in stored}
        assert estimate["reports"]["received"] == len(stored)
        assert estimate["reports"]["counted"] == len(distinct)
        assert estimate["total"]
