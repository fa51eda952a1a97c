"""Prometheus metrics: counters of this instance's requests, and the state of each election."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from prometheus_client import CollectorRegistry, Counter, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from app.clock import Clock
from app.web.board import Board


class Outcome(StrEnum):
    STORED = "stored"
    REPEAT = "repeat"
    REFUSED = "refused"
    LIMITED = "limited"
    UNAVAILABLE = "unavailable"


class Metrics:
    def __init__(self, board: Board, clock: Clock) -> None:
        self._registry = CollectorRegistry()
        self._registry.register(_Elections(board, clock))
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        if shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        own = None if shared else self._registry
        sent = Counter("turnout_submissions", "Reports sent, by outcome", ["outcome"], registry=own)
        self.submissions = {outcome: sent.labels(outcome.value) for outcome in Outcome}
        self.errors = Counter("turnout_errors", "Requests that ended in a 500", registry=own)

    def text(self) -> bytes:
        return generate_latest(self._registry)


@dataclass(eq=False)
class _Elections(Collector):
    """Read from the board: alike in every process, and there while the database is away."""

    board: Board
    clock: Clock

    def collect(self) -> Iterator[Metric]:
        def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"turnout_{name}", meaning, labels=["election", *labels])

        age = gauge("estimate_age_seconds", "Time since the last good fit")
        fit_time = gauge("fit_seconds", "How long the last good fit took")
        failing = gauge("fit_failing", "1 if the last fit failed")
        stale = gauge("estimate_stale", "1 if readers are told that the estimate is stale")
        reports = gauge("reports", "Reports in the published estimate", "standing")
        for showing, state in self.board.fit_states():
            slug = showing.listing.slug
            if state.fitted_at and state.fit_seconds is not None:
                age.add_metric([slug], (self.clock() - state.fitted_at).total_seconds())
                fit_time.add_metric([slug], state.fit_seconds)
            failing.add_metric([slug], state.failing)
            stale.add_metric([slug], showing.document["stale"])
            for standing in ("received", "counted", "held", "excluded"):
                reports.add_metric([slug, standing], showing.document["reports"][standing])
        yield from (age, fit_time, failing, stale, reports)
        yield GaugeMetricFamily("turnout_database_up", "1 if it answers", self.board.in_touch)
        yield GaugeMetricFamily("turnout_workers", "Workers with a heartbeat", self.board.workers)
