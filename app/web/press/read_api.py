"""The rest of the read API: the elections, and each one's history."""

import datetime as dt

import orjson
from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from app.estimates.document import Figures, Headline
from app.web.api import OPEN_TO_ALL
from app.web.prepared import Prepared
from app.web.problems import Problems
from app.web.showing import Showing
from app.web.site import site_of

router = APIRouter(prefix="/api/v1/elections")

_PREFLIGHT = OPEN_TO_ALL | {
    "access-control-allow-methods": "GET",
    "access-control-allow-headers": "If-None-Match",
    "access-control-max-age": "86400",
}


class ListedElection(TypedDict):
    election: str
    name: str
    date: dt.date
    timezone: str
    polls_open: str
    polls_close: str
    ward_label: str
    precinct_label: str
    phase: str
    simulated: bool
    as_of: str
    total: Figures | None


class Elections(TypedDict):
    elections: list[ListedElection]


class History(TypedDict):
    election: str
    history: list[Headline]


def _listed(showing: Showing) -> ListedElection:
    setup, document = showing.listing.setup, showing.document
    return ListedElection(
        election=showing.listing.slug,
        name=setup.name,
        date=setup.date,
        timezone=setup.timezone,
        polls_open=f"{setup.polls_open:%H:%M}",
        polls_close=f"{setup.polls_close:%H:%M}",
        ward_label=setup.ward_label,
        precinct_label=setup.precinct_label,
        phase=document["phase"],
        simulated=setup.simulated,
        as_of=document["as_of"],
        total=document["total"],
    )


def _json(document: Elections | History) -> Prepared:
    return Prepared(orjson.dumps(document), "application/json", OPEN_TO_ALL)


@router.get("", response_model=Elections)
async def list_elections(request: Request) -> Response:
    """Every public election, the latest first."""
    listed = [_listed(showing) for showing in site_of(request).board.listed()]
    return _json(Elections(elections=listed)).response(request)


@router.get("/{slug}/history", response_model=History, responses={404: {"model": Problems}})
async def estimate_history(slug: str, request: Request) -> Response:
    """The citywide figures as they were published: the last of each minute, oldest first."""
    showing = await site_of(request).showing(slug)
    prepared = await showing.page(
        "history", lambda: _json(History(election=slug, history=list(showing.headlines)))
    )
    return prepared.response(request)


@router.options("", include_in_schema=False)
@router.options("/{slug}/estimate", include_in_schema=False)
@router.options("/{slug}/history", include_in_schema=False)
async def allow_conditional_reads() -> Response:
    """A browser asks before it sends If-None-Match to another origin."""
    return Response(status_code=204, headers=_PREFLIGHT)
