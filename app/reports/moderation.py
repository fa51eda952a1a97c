"""Changing reports. Nothing is deleted: each act is logged with what it replaced."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, func, insert, literal, select, update

from app.elections.election import Election
from app.elections.store import revise
from app.errors import InputError
from app.messages import translatable
from app.reports.report import Report, Standing
from app.reports.store import STANDING
from app.tables import act_changes, acts, reports

VOTER = "the voter"
UNDO = "undo"
MOST_CORRECTIONS = 10  # by a voter, whose private link could otherwise write without end
_KEPT = ("precinct", "ward", "minute", "number", "doubt", "decision", "last_act_id")
# Once its voter has changed a report, the old figures sent again are a new report.
_NO_KEYS: dict[str, object] = {"repeat_key": None, "retry_key": None}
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

    @property
    def undoable(self) -> bool:
        kept = bool(self.reports) or self.before is not None
        return kept and not self.undone and self.who != VOTER and self.action != UNDO


def with_ids(report_ids: Collection[int]) -> ColumnElement[bool]:
    return reports.c.id.in_(report_ids)


def copies_of(report: Report) -> ColumnElement[bool]:
    """Exact repeats count once, so excluding one and leaving another would change nothing."""
    return and_(
        reports.c.precinct == report.precinct,
        reports.c.minute == report.minute,
        reports.c.number == report.number,
        STANDING.in_([report.standing]),
    )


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
    """Give the chosen reports a standing, in one act, and give its id."""
    act_id = log_act(connection, election_id, actor, _ACTIONS[standing], subject)
    which = and_(which, reports.c.decision.is_distinct_from(standing))
    values = {"decision": standing} | (_NO_KEYS if actor.who == VOTER else {})
    _change(connection, election_id, act_id, which, values)
    return act_id


def correct(
    connection: Connection,
    election_id: int,
    election: Election,
    report_id: int,
    corrected: Report,
    actor: Actor,
    doubt: str | None = None,
) -> int:
    act_id = log_act(connection, election_id, actor, "correct", f"report {report_id}")
    values: dict[str, object] = {
        "precinct": corrected.precinct,
        "ward": election.ward_of(corrected.precinct),
        "minute": corrected.minute,
        "number": corrected.number,
        "doubt": doubt,
    }
    if actor.who == VOTER:
        earlier = select(func.count()).select_from(act_changes.join(acts))
        earlier = earlier.where(act_changes.c.report_id == report_id, acts.c.who == VOTER)
        if connection.execute(earlier).scalar_one() >= MOST_CORRECTIONS:
            raise InputError(translatable("This report has been corrected too many times."))
        values |= _NO_KEYS
        # An organizer's approval was of the old figures; an exclusion stands.
        values["decision"] = case((STANDING == Standing.EXCLUDED, reports.c.decision))
    _change(connection, election_id, act_id, with_ids([report_id]), values)
    return act_id


def log_upload(
    connection: Connection, election_id: int, added: ColumnElement[bool], actor: Actor, name: str
) -> int:
    """Nothing is deleted, so undoing an upload excludes its reports."""
    act_id = log_act(connection, election_id, actor, "upload", name)
    _change(connection, election_id, act_id, added, {})
    connection.execute(
        update(act_changes).where(act_changes.c.act_id == act_id).values(decision=Standing.EXCLUDED)
    )
    return act_id


def _change(
    connection: Connection,
    election_id: int,
    act_id: int,
    which: ColumnElement[bool],
    values: Mapping[str, object],
) -> None:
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


def undo(connection: Connection, election_id: int, act_id: int, actor: Actor) -> tuple[Act, int]:
    """Put back the reports that an act changed, except those changed again since.

    Gives the act, whose `before` is the caller's to put back, and the id of its undoing.
    """
    undo_id = log_act(connection, election_id, actor, UNDO, "")
    act = find_act(connection, election_id, act_id)
    if act is None or not act.undoable:
        raise InputError("That act cannot be undone, or already has been.")
    connection.execute(update(acts).where(acts.c.id == act_id).values(undone=True))
    undone = select(acts.c.id).where(acts.c.election_id == election_id, acts.c.undone)
    step_back = (
        update(reports)
        .where(act_changes.c.report_id == reports.c.id)
        .where(act_changes.c.act_id == reports.c.last_act_id, act_changes.c.act_id.in_(undone))
        .values({name: act_changes.c[name] for name in _KEPT})
    )
    restored = connection.execute(step_back).rowcount
    if act.reports and not restored:
        raise InputError("Those reports have been changed again since, so nothing was undone.")
    # A step back may land on an earlier act that was undone in the meantime.
    while connection.execute(step_back).rowcount:
        pass
    subject = f"{act.action} {act.subject}"
    connection.execute(
        update(acts).where(acts.c.id == undo_id).values(reports=restored, subject=subject)
    )
    return act, undo_id


def find_act(connection: Connection, election_id: int, act_id: int) -> Act | None:
    row = connection.execute(select(acts).filter_by(election_id=election_id, id=act_id)).first()
    return None if row is None else Act(**row._asdict())


def load_acts(
    connection: Connection, election_id: int, limit: int | None = None, offset: int = 0
) -> list[Act]:
    """The log, latest first."""
    log = select(acts).where(acts.c.election_id == election_id).order_by(acts.c.id.desc())
    return [Act(**row._asdict()) for row in connection.execute(log.limit(limit).offset(offset))]


def count_acts(connection: Connection, election_id: int) -> int:
    count = select(func.count()).where(acts.c.election_id == election_id)
    return connection.execute(count).scalar_one()


def acts_on(connection: Connection, report_id: int) -> list[tuple[Act, tuple[str, int, int]]]:
    """A report's history, latest first, with its precinct, minute and number before each act."""
    rows = connection.execute(
        select(*act_changes.c["precinct", "minute", "number"], acts)
        .join_from(act_changes, acts)
        .where(act_changes.c.report_id == report_id)
        .order_by(acts.c.id.desc())
    )
    return [(Act(*act), (precinct, minute, number)) for precinct, minute, number, *act in rows]
