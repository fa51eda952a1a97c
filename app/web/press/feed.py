"""An Atom feed whose titles can go out as social posts: one an hour, and one at closing."""

import datetime as dt
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from app.estimates.document import Headline
from app.web.api import OPEN_TO_ALL
from app.web.i18n import language_of
from app.web.pages import render
from app.web.prepared import Prepared
from app.web.showing import Showing
from app.web.site import origin_of, site_of

router = APIRouter(include_in_schema=False)

LEAST_MINUTES_APART = 30
_ATOM = "application/atom+xml; charset=utf-8"


@dataclass(frozen=True)
class Update:
    minute: int
    closed: bool
    headline: Headline


def updates_of(showing: Showing) -> Iterator[Update]:
    """Once out, an update never changes, but for the closing one as late reports arrive."""
    setup = showing.election.setup
    due = setup.opens
    for headline in showing.headlines:
        minute = setup.minute_at(dt.datetime.fromisoformat(headline["as_of"]))
        if minute >= setup.closes:
            yield Update(minute, True, headline)
        # The latest minute's figures may yet be replaced.
        elif minute >= due and headline is not showing.headlines[-1]:
            yield Update(minute, False, headline)
            due = max(minute // 60 * 60 + 60, minute + LEAST_MINUTES_APART)


@router.get("/e/{slug}/feed.atom")
async def feed(slug: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    setup, language, origin = showing.election.setup, language_of(request), origin_of(request)

    def identify(part: object) -> str:
        """Not by address, or moving the site would post everything again."""
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{slug}/{setup.date}/{language.code}/{part}").urn

    def build() -> Prepared:
        xml = render(
            "press/feed.xml",
            language,
            showing=showing,
            setup=setup,
            origin=origin,
            updates=list(updates_of(showing))[::-1],
            identify=identify,
        )
        return Prepared(xml, _ATOM, OPEN_TO_ALL | {"vary": "Accept-Encoding, Accept-Language"})

    return (await showing.page(("feed", language, origin), build)).response(request)
