"""The console's questions to the reports table. Each brings back only the columns that it needs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np
from sqlalchemy import ColumnElement, Connection, Text, case, cast, func, select

from app.reports.report import Standing
from app.reports.sender import OPEN_CHANNELS
from app.reports.store import REPORTS, STANDING, StoredReport, stored_report
from app.tables import reports
from model.arrays import IntArray

UNDECIDED = reports.c.decision.is_(None)
DECIDED = ~UNDECIDED
HELD = UNDECIDED & reports.c.held
DOUBTED = UNDECIDED & ~reports.c.held & reports.c.doubt.is_not(None)
NOT_VOUCHED = reports.c.decision.is_distinct_from(Standing.VOUCHED)
_COUNTS = STANDING.in_([standing.value for standing in Standing if standing.counts])


def _joined(first: ColumnElement[int], *rest: ColumnElement[int]) -> ColumnElement[str]:
    """Many rows' numbers as one string, which arrives several times sooner than the rows would."""
    row: ColumnElement[str] = cast(first, Text)
    for column in rest:
        row = row + " " + cast(column, Text)
    return func.aggregate_strings(row, " ")


def _split(joined: str) -> IntArray:
    return np.fromstring(joined, dtype=np.int64, sep=" ")


@dataclass(frozen=True)
class Neighbours:
    """Some of one precinct's reports."""

    some: list[StoredReport]
    count: int


@dataclass(frozen=True)
class BusySource:
    source: str
    undecided: int
    held: int
    precincts: int


@dataclass(frozen=True)
class Search:
    connection: Connection
    election_id: int

    @property
    def _ours(self) -> ColumnElement[bool]:
        return reports.c.election_id == self.election_id

    def ids(self, which: ColumnElement[bool]) -> IntArray:
        """Ascending."""
        found = self.connection.scalar(select(_joined(reports.c.id)).where(self._ours, which))
        return np.sort(_split(found or ""))

    def count(self, which: ColumnElement[bool]) -> int:
        return self.connection.execute(select(func.count()).where(self._ours, which)).scalar_one()

    def last_id(self) -> int:
        return self.connection.scalar(select(func.max(reports.c.id))) or 0

    def reports(self, ids: Sequence[int]) -> list[StoredReport]:
        """In the order of `ids`."""
        rows = self.connection.execute(REPORTS.where(self._ours, reports.c.id.in_(ids)))
        return sorted(starmap(stored_report, rows), key=lambda one: ids.index(one.id))

    def facts(self, which: ColumnElement[bool]) -> dict[str, IntArray]:
        """By precinct, a row for each report: its id, minute and number, and 1 if it counts."""
        columns = (*reports.c["id", "minute", "number"], case((_COUNTS, 1), else_=0))
        found = select(reports.c.precinct, _joined(*columns)).group_by(reports.c.precinct)
        rows = self.connection.execute(found.where(self._ours, which))
        return {precinct: _split(text).reshape(-1, len(columns)) for precinct, text in rows}

    def standings(self) -> Counter[str]:
        standing = STANDING.label("standing")
        counts = select(standing, func.count()).where(self._ours).group_by(standing)
        return Counter(dict(self.connection.execute(counts).all()))

    def neighbours(self, precincts: Collection[str], most: int) -> dict[str, Neighbours]:
        """Up to `most` in each precinct, preferring the latest of those that count."""
        precinct = reports.c.precinct
        order = ~_COUNTS, reports.c.id.desc()
        ranked = (
            select(
                reports.c.id,
                func.row_number().over(partition_by=precinct, order_by=order).label("place"),
                func.count().over(partition_by=precinct).label("of"),
            )
            .where(self._ours, precinct.in_(precincts), STANDING != Standing.WITHDRAWN)
            .subquery()
        )
        chosen = select(ranked.c.id, ranked.c.of).where(ranked.c.place <= most)
        counts: dict[int, int] = dict(self.connection.execute(chosen).all())
        found: dict[str, list[StoredReport]] = defaultdict(list)
        for one in sorted(self.reports(list(counts)), key=lambda one: one.report.minute):
            found[one.report.precinct].append(one)
        return {name: Neighbours(some, counts[some[0].id]) for name, some in found.items()}

    def busy_sources(self, most: int, besides: Collection[str]) -> list[BusySource]:
        """The addresses with the most reports held."""
        held = func.count().filter(reports.c.held)
        # Not a subquery: until PostgreSQL has analysed new rows, it would run it once for each.
        busiest = self.connection.scalars(
            select(reports.c.source)
            .where(self._ours, HELD, reports.c.source.not_in(besides))
            .where(reports.c.channel.in_(OPEN_CHANNELS), reports.c.source.is_not(None))
            .group_by(reports.c.source)
            .order_by(held.desc(), reports.c.source)
            .limit(most)
        ).all()
        if not busiest:
            return []
        rows = self.connection.execute(
            select(reports.c.source, func.count(), held, func.count(reports.c.precinct.distinct()))
            .where(self._ours, UNDECIDED, reports.c.source.in_(busiest))
            .group_by(reports.c.source)
            .order_by(held.desc(), reports.c.source)
        )
        return list(starmap(BusySource, rows))

    def counts_by_source(self, channel: str) -> Counter[str]:
        counts = select(reports.c.source, func.count()).group_by(reports.c.source)
        rows = self.connection.execute(counts.where(self._ours, reports.c.channel == channel))
        return Counter(dict(rows.all()))
