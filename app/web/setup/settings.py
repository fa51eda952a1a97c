"""A new election, and an election's settings."""

from functools import cache
from zoneinfo import available_timezones

from fastapi import Request, Response
from starlette.datastructures import FormData

from app.elections.setup import Setup
from app.elections.store import Visibility, list_elections
from app.errors import InputError
from app.files.stored import create, load
from app.files.succession import lasting_settings, slug_for
from app.reports.moderation import Actor
from app.web.console.access import actor_of, organizer_of, private_router, see_other
from app.web.console.page import console_page
from app.web.setup.steps import PREFIX, Posted, StoredElection, saved, setup_path, step_page, text
from app.web.site import site_of

router = private_router()

_FIELDS = ("name", "date", "kind", "timezone", "polls_open", "polls_close")
_WORDS = ("ward_label", "precinct_label", "lookup_url")
_USUAL: dict[str, object] = {"polls_open": "07:00", "polls_close": "20:00"}


@router.get("/new")
def new(request: Request, after: str = "") -> Response:
    values = _USUAL
    if after:
        values = lasting_settings(load(site_of(request).database, after).election.setup)
    return _new_page(request, values | {"after": after})


@router.post("/new")
def start(request: Request, form: Posted) -> Response:
    site, after, values = site_of(request), text(form, "after"), _typed(form)
    slug = text(form, "slug") or slug_for(text(form, "name"))
    try:
        last = load(site.database, after) if after else None
        actor = Actor(organizer_of(request).name, "", site.clock())
        create(site.database, slug, Setup.from_fields(values, "Settings"), last, actor)
    except InputError as error:
        return _new_page(request, values | {"after": after, "slug": text(form, "slug")}, str(error))
    return see_other(setup_path(slug) if after else f"{setup_path(slug)}/precincts")


@router.get(f"{PREFIX}/settings")
def settings(request: Request, stored: StoredElection) -> Response:
    values = stored.election.setup.model_dump(mode="json")
    return step_page(request, stored, "settings", values=values, zones=_zones())


@router.post(f"{PREFIX}/settings")
def change(request: Request, stored: StoredElection, form: Posted) -> Response:
    values = _typed(form) | {"compare_with": form.getlist("compare_with")}
    try:
        changed = stored.election.with_setup(**values)
        stored.save(changed, actor_of(request, stored.listing), "settings")
    except InputError as error:
        return step_page(request, stored, "settings", error=error, values=values, zones=_zones())
    return saved(stored, "settings")


def _typed(form: FormData) -> dict[str, object]:
    usual = {field: Setup.model_fields[field].default for field in _WORDS}
    return {field: text(form, field) or usual.get(field, "") for field in (*_FIELDS, *_WORDS)}


def _new_page(request: Request, values: dict[str, object], error: str | None = None) -> Response:
    with site_of(request).database.read() as connection:
        listings = list_elections(connection)
    return console_page(
        request,
        "setup/new.html",
        status=422 if error else 200,
        error=error,
        values=values,
        zones=_zones(),
        earlier=[one for one in listings if one.visibility is not Visibility.REHEARSAL],
    )


@cache
def _zones() -> list[str]:
    """Zones named for a city, like America/New_York."""
    return sorted(
        zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/")
    )
