"""Taking a judged report from the form or the API."""

from fastapi import Request

from app.reports.doubts import doubt_about
from app.reports.report import Report
from app.reports.sender import Channel, Sender, hashed_address
from app.reports.store import add_report
from app.web.client import client_address
from app.web.showing import Showing
from app.web.site import Site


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
    election_id, election = showing.listing.id, showing.election
    doubt = doubt_about(election, report, showing.expected)
    kind = None if doubt is None else doubt.kind
    return await site.write(lambda db: add_report(db, election_id, election, report, sender, kind))
