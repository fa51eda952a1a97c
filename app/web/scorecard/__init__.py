"""The public scorecard: an election's published estimates against its certified results."""

import asyncio
from weakref import WeakKeyDictionary

from fastapi import APIRouter, HTTPException, Request, Response

from app.elections.store import load_results
from app.estimates.scorecard.card import Scorecard
from app.estimates.scorecard.marks import FORECAST_MINUTES
from app.estimates.scorecard.truth import Truth
from app.estimates.store import load_snapshots
from app.messages import translatable
from app.web.pages import public_page
from app.web.scorecard.download import scorecard_csv
from app.web.scorecard.sheet import Sheet
from app.web.showing import Showing
from app.web.site import Site, site_of
from app.web.spreadsheet import csv_download

router = APIRouter(include_in_schema=False)

# One query for each showing, however many readers and languages there are.
_cards: WeakKeyDictionary[Showing, asyncio.Task[Scorecard | None]] = WeakKeyDictionary()


@router.get("/e/{slug}/scorecard")
async def scorecard(slug: str, request: Request) -> Response:
    site = site_of(request)
    showing = await site.showing(slug)
    card = await _card(site, showing)
    if card is None:
        return await public_page(request, showing, "scorecard/not_yet.html")
    return await public_page(
        request, showing, "scorecard/page.html", lambda _: {"sheet": Sheet(card)}
    )


@router.get("/e/{slug}/scorecard.csv")
async def download(slug: str, request: Request) -> Response:
    site = site_of(request)
    showing = await site.showing(slug)
    card = await _card(site, showing)
    if card is None:
        raise HTTPException(404, translatable("There is nothing to score yet"))
    return await csv_download(request, showing, "scorecard.csv", lambda: scorecard_csv(card))


async def _card(site: Site, showing: Showing) -> Scorecard | None:
    if not showing.listing.has_results:
        return None
    if showing not in _cards:
        _cards[showing] = asyncio.create_task(_load(site, showing))
    try:
        return await asyncio.shield(_cards[showing])
    except Exception:
        _cards.pop(showing, None)
        raise


async def _load(site: Site, showing: Showing) -> Scorecard | None:
    election, election_id = showing.election, showing.listing.id
    results, snapshots = await site.read(
        lambda connection: (
            load_results(connection, election_id, election),
            load_snapshots(connection, election_id, FORECAST_MINUTES),
        )
    )
    truth = Truth.of(election, results) if results else None
    if truth is None:
        return None
    return await asyncio.to_thread(Scorecard.of, election, truth, snapshots, showing.headlines)
