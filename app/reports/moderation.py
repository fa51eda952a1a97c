"""Changing reports. Nothing is deleted: each act is logged with what it replaced."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, insert, literal, select, update

from app.elections.election import Election
from app.elections.store import revise
from app.errors import InputError
from app.reports.report import Report, Standing
from app.reports.store import STANDING
from app.tables import act_changes, acts, reports

VOTER = "the voter"
_KEPT = ("precinct", "ward", "minute", "number", "doubt", "decision", "last_act_id")
_ACTIONS = {
    Standing.EXCLUDED: "exclude",
    Standing.COUNTED: "restore",
    Standing.VOUCHED: "vouch",
    Standing.WITHDRAWN: "withdraw",
}


@dataclass(frozen=True)
class Actor:
    who: str
    reason: str
    at: dt.datetime


@dataclass(frozen=True)
class Act:
    id: int
    election_id: int
    at: dt.datetime
    who: str
    action: str
    reason: str
    subject: str
    reports: int
    before: Any
    undone: bool


def with_ids(report_ids: Collection[int]) -> ColumnElement[bool]:
    return reports.c.id.in_(report_ids)


def log_act(
    connection: Connection,
    election_id: int,
    actor: Actor,
    action: str,
    subject: str,
    before: object = None,
) -> int:
    """Log an act and call for a refit. That locks the election, so its acts never interleave."""
    revise(connection, election_id)
    entry = {"election_id": election_id, "action": action, "subject": subject, "before": before}
    logged = insert(acts).values(entry | vars(actor)).returning(acts.c.id)
    act_id: int = connection.execute(logged).scalar_one()
    return act_id


def decide(
    connection: Connection,
    election_id: int,
    which: ColumnElement[bool],
    standing: Standing,
    actor: Actor,
    subject: str,
) -> int:
    """Give the chosen reports a standing, in one act, and say how many changed."""
    act_id = log_act(connection, election_id, actor, _ACTIONS[standing], subject)
    which = and_(which, reports.c.decision.is_distinct_from(standing))
    return _change(connection, election_id, act_id, which, {"decision": standing})


def correct(
    connection: Connection,
    election_id: int,
    election: Election,
    report_id: int,
    corrected: Report,
    actor: Actor,
    doubt: str | None = None,
) -> None:
    act_id = log_act(connection, election_id, actor, "correct", f"report {report_id}")
    values: dict[str, object] = {
        "precinct": corrected.precinct,
        "ward": election.ward_of(corrected.precinct),
        "minute": corrected.minute,
        "number": corrected.number,
        "doubt": doubt,
    }
    if actor.who == VOTER:
        # An organizer's approval was of the old figures; an exclusion stands.
        values["decision"] = case((STANDING == Standing.EXCLUDED, reports.c.decision))
    _change(connection, election_id, act_id, with_ids([report_id]), values)


def _change(
    connection: Connection,
    election_id: int,
    act_id: int,
    which: ColumnElement[bool],
    values: dict[str, object],
) -> int:
    # What a voter withdrew is nobody else's to bring back.
    chosen = and_(reports.c.election_id == election_id, STANDING != Standing.WITHDRAWN, which)
    before = select(literal(act_id), reports.c.id, *reports.c[_KEPT]).where(chosen)
    connection.execute(insert(act_changes).from_select(["act_id", "report_id", *_KEPT], before))
    kept = select(act_changes.c.report_id).where(act_changes.c.act_id == act_id)
    changed = connection.execute(
        update(reports).where(reports.c.id.in_(kept)).values(last_act_id=act_id, **values)
    ).rowcount
    if not changed:
        raise InputError("No report would change.")
    connection.execute(update(acts).where(acts.c.id == act_id).values(reports=changed))
    return changed


def undo(connection: Connection, election_id: int, act_id: int, actor: Actor) -> Act:
    """Put back the reports that an act changed, except those changed again since."""
    undo_id = log_act(connection, election_id, actor, "undo", f"act {act_id}")
    row = connection.execute(
        update(acts)
        .where(acts.c.id == act_id, acts.c.election_id == election_id, ~acts.c.undone)
        .where(acts.c.who != VOTER, acts.c.action != "undo")
        .values(undone=True)
        .returning(acts)
    ).first()
    if row is None:
        raise InputError("That act cannot be undone, or already has been.")
    restored = connection.execute(
        update(reports)
        .where(act_changes.c.act_id == act_id, act_changes.c.report_id == reports.c.id)
        .where(reports.c.last_act_id == act_id)
        .values({name: act_changes.c[name] for name in _KEPT})
    ).rowcount
    if row.reports and not restored:
        raise InputError("Those reports have been changed again since. Undo the later act first.")
    connection.execute(update(acts).where(acts.c.id == undo_id).values(reports=restored))
    return Act(**row._asdict())


def load_acts(
    connection: Connection, election_id: int, limit: int | None = None, offset: int = 0
) -> list[Act]:
    """The log, latest first."""
    log = select(acts).where(acts.c.election_id == election_id).order_by(acts.c.id.desc())
    return [Act(**row._asdict()) for row in connection.execute(log.limit(limit).offset(offset))]
