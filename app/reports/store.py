"""Reports in the database."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from sqlalchemy import Connection, Select, bindparam, case, func, or_, select, update

from app.db import INSERTS, upsert
from app.elections.election import Election
from app.elections.store import revise
from app.reports.report import Report, Standing
from app.reports.sender import OPEN_CHANNELS, Channel, Sender, digest
from app.tables import elections, reports

STANDING = func.coalesce(
    reports.c.decision, case((reports.c.held, Standing.HELD.value), else_=Standing.COUNTED.value)
)


@dataclass(frozen=True, slots=True)
class StoredReport:
    id: int
    report: Report
    channel: str
    source: str | None
    doubt: str | None
    decided: bool  # its standing was given by a person


REPORTS: Select[*tuple[Any, ...]] = select(
    reports.c.id,
    reports.c.precinct,
    reports.c.minute,
    reports.c.number,
    reports.c.arrived_at,
    STANDING,
    reports.c.channel,
    reports.c.source,
    reports.c.doubt,
    reports.c.decision.is_not(None),
)
# Made once: building the statement would cost as much as running it.
_ADD = {
    name: insert(reports).on_conflict_do_nothing().returning(reports.c.id)
    for name, insert in INSERTS.items()
}
_STANDINGS = {standing.value: standing for standing in Standing}


def stored_report(
    id_: int,
    precinct: str,
    minute: int,
    number: int,
    arrived_at: dt.datetime,
    standing: str,
    channel: str,
    source: str | None,
    doubt: str | None,
    decided: bool,
) -> StoredReport:
    """One row of REPORTS."""
    report = Report(precinct, minute, number, arrived_at, _STANDINGS[standing])
    return StoredReport(id_, report, channel, source, doubt, decided)


def load_reports(connection: Connection, election_id: int) -> list[StoredReport]:
    """All of them, every time: ids commit out of order, so "those since the last" misses some."""
    rows = connection.execute(
        REPORTS.where(reports.c.election_id == election_id).order_by(reports.c.id)
    )
    return list(starmap(stored_report, rows.all()))


def find_report(connection: Connection, election_id: int, report_id: int) -> StoredReport | None:
    row = connection.execute(
        REPORTS.where(reports.c.election_id == election_id, reports.c.id == report_id)
    ).first()
    return None if row is None else stored_report(*row)


def count_reports(connection: Connection, election_id: int) -> int:
    count = select(func.count()).where(reports.c.election_id == election_id)
    return connection.execute(count).scalar_one()


def sources_over(connection: Connection, election_id: int, limit: int) -> frozenset[str]:
    """The addresses that have sent `limit` reports or more."""
    sources = (
        select(reports.c.source)
        .where(reports.c.election_id == election_id, reports.c.channel.in_(OPEN_CHANNELS))
        .group_by(reports.c.source)
        .having(func.count(reports.c.source) >= limit)
    )
    return frozenset(connection.scalars(sources))


def _columns(
    election_id: int, election: Election, report: Report, sender: Sender, doubt: str | None
) -> dict[str, object]:
    return {
        "election_id": election_id,
        "precinct": report.precinct,
        "ward": election.ward_of(report.precinct),
        "minute": report.minute,
        "number": report.number,
        "arrived_at": report.arrived_at,
        "channel": sender.channel,
        "source": sender.source,
        "retry_key": sender.retry_key,
        "doubt": doubt,
    }


def add_report(
    connection: Connection,
    election_id: int,
    election: Election,
    report: Report,
    sender: Sender,
    doubt: str | None = None,
) -> tuple[int, bool]:
    """Store a report unless this sender already has. Gives its id, and whether it is new."""
    repeat_key = digest(sender.source, report.precinct, report.minute, report.number)
    columns = _columns(election_id, election, report, sender, doubt) | {"repeat_key": repeat_key}
    if (report_id := connection.scalar(_ADD[connection.dialect.name], columns)) is not None:
        return report_id, True
    same = reports.c.repeat_key == repeat_key
    if sender.retry_key:
        same = or_(same, reports.c.retry_key == sender.retry_key)
    earlier = select(func.min(reports.c.id)).where(reports.c.election_id == election_id, same)
    return connection.execute(earlier).scalar_one(), False


def add_file_reports(
    connection: Connection,
    election_id: int,
    election: Election,
    rows: Sequence[Report],
    file_name: str,
    doubts: Sequence[str | None],
) -> int:
    """Store the rows that are not stored yet, each as its own sender, and say how many."""
    revise(connection, election_id)  # first: it makes a second upload wait for this one
    before = load_reports(connection, election_id)
    stored = Counter(_identity(one.report) for one in before)
    seen: Counter[tuple[object, ...]] = Counter()
    new = []
    for report, doubt in zip(rows, doubts, strict=True):
        identity = _identity(report)
        seen[identity] += 1
        if seen[identity] > stored[identity]:
            # The key still knows the row after an organizer has corrected it.
            sender = Sender(Channel.FILE, file_name, digest(identity, seen[identity]))
            undecided = report.standing in (Standing.COUNTED, Standing.HELD)
            standing = {
                "held": report.standing is Standing.HELD,
                "decision": None if undecided else report.standing,
            }
            new.append(_columns(election_id, election, report, sender, doubt) | standing)
    if new:
        connection.execute(upsert(connection, reports).on_conflict_do_nothing(), new)
    return count_reports(connection, election_id) - len(before)


def _identity(report: Report) -> tuple[object, ...]:
    """To the minute, because a spreadsheet drops the seconds when it saves the file again."""
    return report.precinct, report.minute, report.number, report.arrived_at.timestamp() // 60


def set_held(connection: Connection, held_by_id: Mapping[int, bool]) -> None:
    if held_by_id:
        connection.execute(
            update(reports).where(reports.c.id == bindparam("report")),
            [{"report": report_id, "held": held} for report_id, held in held_by_id.items()],
        )


def erase_addresses(connection: Connection, election_id: int) -> None:
    connection.execute(
        update(elections).where(elections.c.id == election_id).values(address_key=None)
    )
    connection.execute(
        update(reports)
        .where(reports.c.election_id == election_id, reports.c.channel.in_(OPEN_CHANNELS))
        .values(source=None, repeat_key=None)
    )
