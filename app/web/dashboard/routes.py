"""The public pages about turnout."""

import datetime as dt
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from babel.dates import format_timedelta
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from app.elections.derived import per_election
from app.elections.election import Election
from app.estimates.fit import FEWEST_REPORTS, FEWEST_WARDS
from app.estimates.public import BATCH_REPORTS, BATCH_WAIT
from app.reports.judge import last_minute_accepted
from app.web.dashboard.views import batch_of, city_view, precinct_map_view, ward_view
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
    language = language_of(request)

    def build() -> Prepared:
        kept, batch = _precinct_maps(showing.election), batch_of(showing)
        last = kept.get(language)
        if last is None or last[0] != batch:
            view = precinct_map_view(showing, language)
            page = prepare("dashboard/precinct_map.html", language, showing=showing, **view)
            last = kept[language] = batch, page
        return last[1]

    return (await showing.page(("precinct-map", language), build)).response(request)


@per_election
def _precinct_maps(_: Election) -> dict[Language, tuple[str, Prepared]]:
    """The latest in each language, with its batch. It outlasts many estimates."""
    return {}


async def _live_page(
    request: Request,
    showing: Showing,
    template: str,
    view: Callable[[Language], dict[str, Any]],
    ward: str = "",
) -> Response:
    """Adds the two things that change with the clock rather than with the estimate."""
    setup, now = showing.election.setup, site_of(request).time(showing)
    in_time = setup.minute_at(now) <= last_minute_accepted(setup)
    taking_reports = in_time and not showing.listing.has_results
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
