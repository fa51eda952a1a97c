"""One report: its case, its history, and acts on it."""

from typing import Annotated

import numpy as np
from fastapi import Form, HTTPException, Request, Response
from sqlalchemy import Connection

from app.elections.setup import clock_time
from app.errors import InputError
from app.estimates.review import Case
from app.reports.judge import Refusal, judge, last_minute_accepted
from app.reports.moderation import acts_on, copies_of, correct, decide
from app.reports.report import Standing, Typed
from app.reports.store import find_report
from app.web.console.access import Field, NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, Day, Id, act, day_of
from app.web.console.reports import Decision
from app.web.form.entry import as_typed
from app.web.i18n import ENGLISH

router = private_router(PREFIX + "/reports/{report_id}")


def _case(day: Day, report_id: int) -> Case:
    cases = day.review.cases(day.search, np.array([report_id]))
    if not cases:
        raise HTTPException(404, "There is no such report.")
    return cases[0]


def _page(day: Day, case: Case, **context: object) -> Response:
    suggestion = case.doubt and case.doubt.suggestion
    common = {
        "case": case,
        "typed": as_typed(day.election, case.stored.report, ENGLISH),
        "suggested": suggestion and as_typed(day.election, suggestion, ENGLISH),
        "history": acts_on(day.connection, case.stored.id),
        "problems": {},
        "reason": "",
    }
    return day.page("report", **common | context)


@router.get("")
def show_report(request: Request, listing: NamedElection, report_id: Id) -> Response:
    with day_of(request, listing) as day:
        return _page(day, _case(day, report_id))


@router.post("")
def correct_report(
    request: Request,
    listing: NamedElection,
    report_id: Id,
    ward: Field = "",
    precinct: Field = "",
    time: Field = "",
    number: Field = "",
    reason: Field = "",
) -> Response:
    actor, setup = actor_of(request, listing, reason), listing.setup
    with day_of(request, listing) as day:
        election, case = day.election, _case(day, report_id)
        typed = Typed(ward, precinct, time.strip() or clock_time(case.stored.report.minute), number)
        try:
            # An organizer may still correct a report once no new ones are taken.
            report = judge(
                election, typed, min(actor.at, setup.moment(last_minute_accepted(setup)))
            )
        except Refusal as refusal:
            error = "The report was not corrected. See the marked fields."
            problems = refusal.problems
            return _page(day, case, typed=typed, problems=problems, reason=reason, error=error)
    return act(
        request,
        listing,
        f"/reports/{report_id}",
        lambda connection: correct(connection, listing.id, election, report_id, report, actor),
    )


@router.post("/decision")
def decide_one(
    request: Request,
    listing: NamedElection,
    report_id: Id,
    decision: Annotated[Decision, Form()],
    reason: Field = "",
    flagged: Field = "",
    back: Field = "",
) -> Response:
    """`flagged` is what the page said against the report: the reason for a one-tap exclusion."""
    standing = Standing(decision)
    if standing is Standing.EXCLUDED and flagged and not reason.strip():
        reason = f"As flagged. {flagged}"
    actor = actor_of(request, listing, reason)

    def decide_on_copies(connection: Connection) -> int:
        stored = find_report(connection, listing.id, report_id)
        if stored is None:
            raise InputError("There is no such report.")
        which = copies_of(stored.report)
        return decide(connection, listing.id, which, standing, actor, f"report {report_id}")

    return act(request, listing, back, decide_on_copies)
