"""Sending a report."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from app.db import Unavailable
from app.reports.doubts import doubt_about
from app.reports.judge import FIELD_LENGTH, Refusal
from app.reports.report import Typed
from app.reports.sender import Channel, retry_key
from app.reports.spelling import voted_in_person
from app.web.form.entry import Entry, time_to_edit
from app.web.form.screens import form_screen, minute_now, screen, taking_reports, thanks_screen
from app.web.i18n import language_of
from app.web.intake import judge_now, sender_of, store_report
from app.web.site import site_of

router = APIRouter(prefix="/e/{slug}/report")

# Later than this after closing, "now" is not when anyone voted.
LAST_IN_LINE_MINUTES = 30


@router.get("")
async def blank_form(slug: str, request: Request) -> Response:
    site = site_of(request)
    showing = await site.showing(slug)
    place = {
        name: request.query_params[name][:FIELD_LENGTH]
        for name in ("ward", "precinct")
        if name in request.query_params
    }
    if not taking_reports(request, showing):
        return screen(request, showing, "shut", kept_query=place)
    now, minute, pace = site.time(showing), minute_now(request, showing), showing.listing.pace
    polls_open = minute <= showing.election.setup.closes + LAST_IN_LINE_MINUTES
    time = time_to_edit(minute, language_of(request)) if polls_open else ""
    entry = Entry(Typed(place.get("ward", ""), place.get("precinct", ""), time, ""))
    # For the script to keep the time current without trusting the phone's clock or zone.
    speed = pace.speed if pace else 1
    clock = {"second": minute * 60 + now.second, "speed": speed} if polls_open else None
    return form_screen(request, showing, "report", entry, clock=clock, kept_query=place)


@router.post("")
async def send_report(slug: str, request: Request) -> Response:
    site = site_of(request)
    showing = await site.showing(slug)
    entry = await Entry.posted(request)

    def again(entry: Entry) -> Response:
        return form_screen(request, showing, "report", entry, clock=None)

    if not taking_reports(request, showing):
        return screen(request, showing, "shut", 422)
    if not voted_in_person(entry.typed.vote_method):
        return screen(request, showing, "by_mail")
    # Or another site could send reports from each of its visitors' addresses.
    if "list" in request.query_params or request.headers.get("sec-fetch-site") == "cross-site":
        return again(entry)
    try:
        report = judge_now(site, showing, entry.typed)
    except Refusal as refusal:
        return again(replace(entry, problems=refusal.problems))

    sender = sender_of(request, showing, Channel.FORM, retry_key(entry.key, entry.typed))
    entry = entry.with_time(time_to_edit(report.minute, language_of(request)))
    if not entry.asked and (doubt := doubt_about(showing.election, report, showing.expected)):
        return again(entry.questioning(report, doubt))
    try:
        report_id, _ = await store_report(site, showing, report, sender)
    except Unavailable:
        # Asked or not: it may yet be stored, so a retry must not be talked into another report.
        return again(replace(entry, asked=True, unsent=True))
    return thanks_screen(request, showing, report_id, report)
