"""Taking a report from the form or the API."""

from fastapi import HTTPException, Request

from app.db import Unavailable
from app.messages import translatable
from app.reports.doubts import doubt_about
from app.reports.judge import Refusal, judge
from app.reports.report import Report, Typed
from app.reports.sender import Channel, Sender, hashed_address
from app.reports.store import add_report
from app.web.client import client_address
from app.web.metrics import Outcome
from app.web.showing import Showing
from app.web.site import Site

TOO_MANY = translatable("Too many reports have come from your network.")


def judge_now(site: Site, showing: Showing, typed: Typed) -> Report:
    try:
        return judge(showing.election, typed, site.time(showing))
    except Refusal:
        site.metrics.submissions[Outcome.REFUSED].inc()
        raise


def sender_of(
    request: Request, showing: Showing, channel: Channel, retry_key: str | None
) -> Sender:
    # The key outlives the days on which reports are taken.
    key = showing.listing.address_key or showing.listing.signing_key
    return Sender(channel, hashed_address(key, client_address(request)), retry_key)


async def store_report(
    site: Site, showing: Showing, report: Report, sender: Sender
) -> tuple[int, bool]:
    """Commit a report, flagged if it is doubtful. Gives its id, and whether it is new."""
    election_id, election, outcomes = showing.listing.id, showing.election, site.metrics.submissions
    if sender.source in showing.over_limit:
        outcomes[Outcome.LIMITED].inc()
        raise HTTPException(429, TOO_MANY)
    doubt = doubt_about(election, report, showing.expected)
    kind = None if doubt is None else doubt.kind
    try:
        report_id, is_new = await site.write_with_others(
            lambda connection: add_report(connection, election_id, election, report, sender, kind)
        )
    except Unavailable:
        outcomes[Outcome.UNAVAILABLE].inc()
        raise
    outcomes[Outcome.STORED if is_new else Outcome.REPEAT].inc()
    return report_id, is_new
