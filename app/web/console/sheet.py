"""The screen behind a volunteer's link, for entering many reports at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import Connection
from starlette.datastructures import FormData

from app.accounts.tokens import new_token
from app.accounts.volunteers import Link, working_link
from app.db import Unavailable
from app.elections.setup import clock_time
from app.messages import Message
from app.reports.doubts import Doubt, doubt_about
from app.reports.judge import Refusal
from app.reports.report import Report, Typed
from app.reports.selection import place_name
from app.reports.sender import Channel, Sender, digest, retry_key
from app.reports.store import add_report
from app.web.console.page import console_page
from app.web.intake import judge_now
from app.web.metrics import Outcome
from app.web.showing import Showing
from app.web.site import Site, site_of

ROWS = 12
_FIELDS = ("ward", "precinct", "time", "number")

router = APIRouter(include_in_schema=False)


@dataclass
class Row:
    typed: Typed
    sent: int = 0  # the minute on the election's clock
    report: Report | None = None
    problems: dict[str, Message] = field(default_factory=dict)
    doubt: Doubt | None = None
    confirmed: bool = False

    @property
    def mark(self) -> str:
        """Sent back with a doubtful row, which is then taken if it has not been changed."""
        return digest(self.typed) if self.doubt else ""

    def handed_back(self) -> "Row":
        """A blank time meant now, and must not come to mean whenever the row is sent again."""
        if self.typed.time or "time" in self.problems:
            return self
        time = clock_time(self.report.minute if self.report else self.sent)
        return replace(self, typed=replace(self.typed, time=time))

    @property
    def ready(self) -> bool:
        return self.report is not None and (self.doubt is None or self.confirmed)


def _link(connection: Connection, token: str) -> Link:
    link = working_link(connection, token)
    if link is None:
        raise HTTPException(404, "This link does not work. Ask an organizer for a new one.")
    return link


async def _open(site: Site, token: str) -> tuple[Link, Showing]:
    link = await site.read(lambda connection: _link(connection, token))
    try:
        return link, await site.showing(link.slug)
    except HTTPException:
        raise HTTPException(404, "This link will work once the election is published.") from None


def _judged(site: Site, showing: Showing, form: FormData) -> Iterator[Row]:
    """The rows that were filled in. A blank ward is the one above."""
    ward, sent = "", showing.election.setup.minute_at(site.time(showing))
    for index in range(ROWS):
        given, *rest = (str(form.get(f"{name}-{index}", "")).strip() for name in _FIELDS)
        ward = given or ward
        if not any(rest):
            continue
        row = Row(Typed(ward, *rest), sent)
        try:
            row.report = judge_now(site, showing, row.typed)
        except Refusal as refusal:
            row.problems = refusal.problems
        else:
            row.doubt = doubt_about(showing.election, row.report, showing.expected)
            row.confirmed = form.get(f"mark-{index}") == row.mark
        yield row


def _sheet(
    request: Request,
    link: Link | None,
    showing: Showing,
    rows: list[Row],
    saved: list[Report],
    key: str = "",
) -> Response:
    """A `key` is kept only when the rows may or may not have been stored."""
    left = [row.handed_back() for row in rows if key or not row.ready]
    blanks = [Row(Typed("", "", "", "")) for _ in range(ROWS - len(left))]
    if rows and blanks and rows[-1].report:
        blanks[0] = Row(Typed(rows[-1].typed.ward, "", "", ""))
    return console_page(
        request,
        "console/sheet.html",
        status=503 if key else 422 if left else 200,
        error=key and "The service is busy. Send these again: none will be counted twice.",
        link=link,
        showing=showing,
        setup=showing.election.setup,
        place_name=lambda precinct: place_name(showing.election, precinct),
        rows=left + blanks,
        left=0 if key else len(left),
        saved=saved,
        key=key or new_token(),
    )


@router.get("/v/{token}")
async def blank_sheet(request: Request, token: str) -> Response:
    return _sheet(request, *await _open(site_of(request), token), [], [])


@router.post("/v/{token}")
async def send_sheet(request: Request, token: str) -> Response:
    site = site_of(request)
    form = await request.form(max_files=0)
    key = str(form.get("key") or new_token())
    try:
        link, showing = await _open(site, token)
    except Unavailable:
        # The link cannot be checked, so nothing is stored, but what was typed is handed back.
        showing = await site.showing(str(form.get("slug")))
        return _sheet(request, None, showing, list(_judged(site, showing, form)), [], key)
    rows = list(_judged(site, showing, form))
    ready = [(row, row.report) for row in rows if row.ready and row.report]

    def store(connection: Connection) -> list[bool]:
        _link(connection, token)  # it may have been revoked meanwhile
        return [
            add_report(
                connection,
                showing.listing.id,
                showing.election,
                report,
                Sender(Channel.VOLUNTEER, link.name, retry_key(key, row.typed)),
                row.doubt.kind if row.doubt else None,
            )[1]
            for row, report in ready
        ]

    try:
        for is_new in await site.write(store):
            site.metrics.submissions[Outcome.STORED if is_new else Outcome.REPEAT].inc()
    except Unavailable:
        return _sheet(request, link, showing, rows, [], key)
    return _sheet(request, link, showing, rows, [report for _, report in ready])
