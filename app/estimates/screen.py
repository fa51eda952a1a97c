"""Bounding how far busy addresses can move the estimate.

Plausible fakes pass any outlier test, and a count alone does not bound them: ten, late in the day
and from wards that nobody else reports from, can move the total by a tenth. So the election is
also fitted without its busy addresses, and those that pull it too far from there are held.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache
from math import log, sqrt

import numpy as np

from app.estimates.document import Interval, final_count
from app.estimates.estimate import Estimate
from app.estimates.expected import expected_counts
from app.estimates.fit import Estimator
from app.reports.allowance import by_address, within_allowance
from app.reports.flood import Flood, lean
from app.reports.report import Report, Standing
from app.reports.store import StoredReport

BUSY = 3  # reports from one address
MOST_PULL = 0.025  # of the total, or what honest reports as many could do, if that is more
LEANING = 2  # standard errors
MANY = 8  # leaning addresses that make a flood, if they are most of the busy ones

Sources = frozenset[str]


@dataclass(frozen=True, eq=False)
class Screened:
    reports: list[Report]  # follows the stored ones, each with the standing that it has now
    estimate: Estimate
    flood: Flood | None


class Screen:
    """Fits one election's stored reports, holding those that must wait for an organizer."""

    def __init__(self, estimator: Estimator) -> None:
        self.estimator = estimator
        self._looked_at: Hashable = None
        self._pulling: Sources = frozenset()
        self._shift: float | None = None

    def estimate(self, stored: list[StoredReport], minute: int) -> Screened:
        addresses = by_address(stored)
        allowed = {
            source: [one for one in within_allowance(sent) if not one.decided]
            for source, sent in addresses.items()
        }
        busy = {source: sent for source, sent in allowed.items() if len(sent) >= BUSY}
        undecided = {one.id for sent in addresses.values() for one in sent if not one.decided}

        @cache
        def without(sources: Sources) -> Screened:
            counted = {one.id for source in allowed.keys() - sources for one in allowed[source]}
            reports = [
                _held(one.report, one.id not in counted) if one.id in undecided else one.report
                for one in stored
            ]
            return Screened(reports, self.estimator.estimate(reports, minute), None)

        # It takes more fits, so it waits for news of a busy address, or much other news.
        others = sum(one.report.standing.counts for one in stored if one.source not in busy)
        facts = [(one.id, _held(one.report, False)) for sent in busy.values() for one in sent]
        news = (*facts, minute // 30, int(log(1 + others, 1.1)))
        if news != self._looked_at:
            self._pulling = self._pullers(stored, busy, lambda out: without(out).estimate)
            everyone, rest = (without(out).estimate for out in (frozenset(), self._pulling))
            self._shift, self._looked_at = _shift(rest, everyone), news

        swamping = {source for source, sent in addresses.items() if not within_allowance(sent)}
        waiting = [
            source
            for source in self._pulling | swamping
            for one in addresses[source]
            if not one.decided
        ]
        shift = self._shift if self._pulling else None
        flood = Flood(sources=sorted(set(waiting)), reports=len(waiting), shift=shift)
        return replace(without(self._pulling), flood=flood if waiting else None)

    def _pullers(
        self,
        stored: list[StoredReport],
        busy: dict[str, list[StoredReport]],
        without: Callable[[Sources], Estimate],
    ) -> Sources:
        election, nobody = self.estimator.election, frozenset[str]()
        quiet, everyone = without(frozenset(busy)), without(nobody)
        total, shift = quiet.document["total"], _shift(quiet, everyone)
        if not busy or total is None or shift is None:
            return nobody
        counted = [one.document["reports"]["counted"] for one in (quiet, everyone)]
        limit = max(MOST_PULL, _half_width(final_count(total)) * sqrt(1 - counted[0] / counted[1]))

        expected = expected_counts(election, quiet.document)
        spread, direction = _half_width(total["so_far"]) / 2, np.sign(shift)
        leaning = frozenset(
            source
            for source, sent in busy.items()
            if direction * lean(election, (one.report for one in sent), expected, spread) > LEANING
        )
        if abs(shift) <= limit:
            return leaning if len(leaning) >= max(MANY, len(busy) / 2) else nobody

        # Numbers too low in the morning and too high at night pull hard, with no lean overall.
        rest = without(leaning)
        if rest.checks is None or abs(_shift(quiet, rest) or 0) <= limit:
            return leaning
        ids = (one.id for one in stored)
        influence = dict(zip(ids, direction * np.nan_to_num(rest.checks.influence), strict=True))
        counting = (source for source in busy if source not in leaning)
        strongest = max(counting, key=lambda source: sum(influence[one.id] for one in busy[source]))
        pull = _shift(without(leaning | {strongest}), rest) or 0
        return leaning | {strongest} if direction * pull > MOST_PULL else leaning


def _held(report: Report, held: bool) -> Report:
    standing = Standing.HELD if held else Standing.COUNTED
    return report if report.standing is standing else replace(report, standing=standing)


def _half_width(count: Interval) -> float:
    return (count["high"] - count["low"]) / 2 / max(count["estimate"], 1)


def _shift(before: Estimate, after: Estimate) -> float | None:
    old, new = before.document["total"], after.document["total"]
    if old is None or new is None:
        return None
    return final_count(new)["estimate"] / max(final_count(old)["estimate"], 1) - 1
