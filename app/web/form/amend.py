"""Correcting or withdrawing a report through its private link."""

from contextlib import suppress
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request, Response

from app.db import Unavailable
from app.errors import InputError
from app.messages import Message, translatable
from app.reports.doubts import doubt_about
from app.reports.judge import Refusal, judge
from app.reports.moderation import VOTER, Actor, correct, decide, with_ids
from app.reports.report import Report, Standing, Typed
from app.reports.store import StoredReport, find_report
from app.web.form.entry import Entry, as_typed
from app.web.form.private_link import report_id_in
from app.web.form.screens import form_screen, screen, taking_reports, thanks_screen
from app.web.i18n import language_of
from app.web.showing import Showing
from app.web.site import site_of

router = APIRouter(prefix="/e/{slug}/report/{token}")

_NO_SUCH_REPORT = translatable("This link opens no report. Check that all of it was copied.")
_AFTER_SENDING = translatable("You first sent this report at %(sent_time)s. Enter an earlier time.")


async def _linked_report(request: Request, showing: Showing, token: str) -> StoredReport:
    listing = showing.listing
    if (report_id := report_id_in(listing.signing_key, token)) is not None:
        stored = await site_of(request).read(lambda db: find_report(db, listing.id, report_id))
        if stored and stored.report.precinct in showing.election.precinct_index:
            return stored
    raise HTTPException(404, _NO_SUCH_REPORT)


def _amend_screen(request: Request, showing: Showing, token: str, entry: Entry) -> Response:
    can_correct = taking_reports(request, showing)
    return form_screen(request, showing, "amend", entry, token=token, can_correct=can_correct)


@router.get("")
async def open_report(slug: str, token: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    report = (await _linked_report(request, showing, token)).report
    if report.standing is Standing.WITHDRAWN:
        return screen(request, showing, "withdrawn")
    entry = Entry(as_typed(showing.election, report, language_of(request)))
    return _amend_screen(request, showing, token, entry)


@router.post("")
async def change_report(slug: str, token: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    entry = await Entry.posted(request)
    try:
        stored = await _linked_report(request, showing, token)
        if "withdraw" in await request.form() or stored.report.standing is Standing.WITHDRAWN:
            return await _withdraw(request, showing, stored)
        return await _correct(request, showing, token, stored, entry)
    except Refusal as refusal:
        entry = replace(entry, problems=refusal.problems)
    except Unavailable:
        entry = replace(entry, unsent=True)
    return _amend_screen(request, showing, token, entry)


def _voter(request: Request) -> Actor:
    return Actor(VOTER, "through the private link", site_of(request).clock())


async def _withdraw(request: Request, showing: Showing, stored: StoredReport) -> Response:
    election_id, which, actor = showing.listing.id, with_ids([stored.id]), _voter(request)
    subject = f"report {stored.id}"
    if stored.report.standing is not Standing.WITHDRAWN:
        with suppress(InputError):  # the other half of a double tap got there first
            await site_of(request).write(
                lambda db: decide(db, election_id, which, Standing.WITHDRAWN, actor, subject)
            )
    return screen(request, showing, "withdrawn")


def _judged(request: Request, showing: Showing, typed: Typed, first: Report) -> Report:
    """A correction keeps the report's arrival time, so its stated time cannot be after that."""
    election = showing.election
    judge(election, typed, site_of(request).time(showing))
    try:
        return judge(election, typed, first.arrived_at)
    except Refusal:
        sent = election.setup.minute_at(first.arrived_at)
        raise Refusal({"time": Message(_AFTER_SENDING, {"sent_time": sent})}) from None


async def _correct(
    request: Request, showing: Showing, token: str, stored: StoredReport, entry: Entry
) -> Response:
    election, actor = showing.election, _voter(request)
    report = _judged(request, showing, entry.typed, stored.report)
    if report != replace(stored.report, standing=report.standing):
        doubt = doubt_about(election, report, showing.expected)
        if doubt and not entry.asked:
            return _amend_screen(request, showing, token, entry.questioning(report, doubt))
        kind = None if doubt is None else doubt.kind
        await site_of(request).write(
            lambda db: correct(db, showing.listing.id, election, stored.id, report, actor, kind)
        )
    return thanks_screen(request, showing, stored.id, report, corrected=True)
