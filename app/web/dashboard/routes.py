"""The public pages about turnout."""

import datetime as dt
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from babel.dates import format_timedelta
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from app.estimates.fit import FEWEST_REPORTS, FEWEST_WARDS
from app.estimates.public import BATCH_REPORTS, BATCH_WAIT
from app.reports.judge import last_minute_accepted
from app.web.dashboard.views import city_view, precinct_map_view, ward_view
from app.web.i18n import Language, language_of
from app.web.pages import prepare, public_page
from app.web.prepared import Prepared
from app.web.showing import Showing
from app.web.site import site_of

router = APIRouter()


@router.get("/")
async def home(request: Request) -> Response:
    current = site_of(request).board.current()
    if current is None:
        return await elections(request)
    return RedirectResponse(language_of(request).url(f"/e/{current.election.slug}"), 302)


@router.get("/elections")
async def elections(request: Request) -> Response:
    listed = tuple(site_of(request).board.listed())
    return _elections_page(listed, language_of(request)).response(request)


@lru_cache(maxsize=6)
def _elections_page(listed: tuple[Showing, ...], language: Language) -> Prepared:
    return prepare("dashboard/elections.html", language, listed=listed)


@router.get("/about")
async def about(request: Request) -> Response:
    return _about_page(language_of(request)).response(request)


@lru_cache
def _about_page(language: Language) -> Prepared:
    return prepare(
        "dashboard/about.html",
        language,
        fewest_reports=FEWEST_REPORTS,
        fewest_wards=FEWEST_WARDS,
        batch_reports=BATCH_REPORTS,
        batch_minutes=BATCH_WAIT.seconds // 60,
    )


@router.get("/e/{slug}")
async def dashboard(slug: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    return await _live_page(
        request, showing, "dashboard/city.html", lambda language: city_view(showing, language)
    )


@router.get("/e/{slug}/wards/{name:path}")
async def ward_page(slug: str, name: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    ward = name if name in showing.election.wards else showing.election.directory.ward(name)
    if ward is None:
        raise HTTPException(404)
    return await _live_page(
        request,
        showing,
        "dashboard/ward.html",
        lambda language: ward_view(showing, ward, language),
        ward,
    )


@router.get("/e/{slug}/precinct-map")
async def precinct_map(slug: str, request: Request) -> Response:
    """The map's finer layer, which the dashboard fetches when a reader asks for it."""
    showing = await site_of(request).showing(slug)
    return await public_page(
        request,
        showing,
        "dashboard/precinct_map.html",
        lambda language: precinct_map_view(showing, language),
    )


async def _live_page(
    request: Request,
    showing: Showing,
    template: str,
    view: Callable[[Language], dict[str, Any]],
    ward: str = "",
) -> Response:
    """Adds the two things that change with the clock rather than with the estimate."""
    setup, now = showing.election.setup, site_of(request).time(showing)
    taking_reports = setup.minute_at(now) <= last_minute_accepted(setup)
    age = ""
    if showing.document["stale"]:
        since = dt.datetime.fromisoformat(showing.document["published_at"]) - now
        age = format_timedelta(
            min(since, -dt.timedelta(minutes=1)),
            threshold=2,
            add_direction=True,
            locale=language_of(request).locale,
        )
    return await public_page(
        request,
        showing,
        template,
        lambda language: view(language) | {"taking_reports": taking_reports, "age": age},
        key=(ward, taking_reports, age),
    )
