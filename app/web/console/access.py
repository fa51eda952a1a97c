"""Who may use the console: signed-in organizers, and only from the console's own pages."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute

from app.accounts.organizers import Organizer
from app.accounts.sessions import csrf_token, signed_in
from app.elections.store import Listing, find_election
from app.reports.moderation import Actor
from app.web.site import site_of

SESSION_COOKIE = "turnout_session"
LONGEST_REASON = 300
_FORGED = "That request did not come from a current console page. Reload the page and try again."

Field = Annotated[str, Form()]


class PrivateRoute(APIRoute):
    """A route class, because FastAPI reads the whole body before it runs any dependency."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            reading = request.method in ("GET", "HEAD")
            token = request.cookies.get(SESSION_COOKIE, "")
            organizer = await run_in_threadpool(_organizer, request, token) if token else None
            if organizer is None:
                here = f"{request.url.path}?{request.url.query}".rstrip("?")
                return see_other(f"/sign-in?{urlencode({'next': here})}" if reading else "/sign-in")
            request.state.organizer, request.state.csrf = organizer, csrf_token(token)
            if reading:
                return await handle(request)
            refuse_other_sites(request)
            async with request.form() as form:
                sent = str(form.get("csrf", ""))
                if not hmac.compare_digest(sent.encode(), request.state.csrf.encode()):
                    raise HTTPException(403, _FORGED)
                return await handle(request)

        return guarded


def _organizer(request: Request, token: str) -> Organizer | None:
    site = site_of(request)
    with site.database.read() as connection:
        return signed_in(connection, token, site.clock())


def private_router(prefix: str = "") -> APIRouter:
    """Routes under /console. Each of their forms must send the `csrf` field."""
    return APIRouter(prefix=f"/console{prefix}", route_class=PrivateRoute, include_in_schema=False)


def refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, _FORGED)


def see_other(path: str) -> Response:
    return RedirectResponse(path, 303)


def organizer_of(request: Request) -> Organizer:
    organizer: Organizer = request.state.organizer
    return organizer


def actor_of(request: Request, listing: Listing, reason: str = "") -> Actor:
    """The signed-in organizer, acting now by the election's clock."""
    reason = " ".join(reason.replace("\0", " ").split())[:LONGEST_REASON]
    return Actor(organizer_of(request).name, reason, listing.time(site_of(request).clock()))


def _listing(request: Request, slug: str) -> Listing:
    with site_of(request).database.read() as connection:
        listing = find_election(connection, slug)
    if listing is None:
        raise HTTPException(404, "There is no such election.")
    return listing


# The election that a route's {slug} names, drafts included.
NamedElection = Annotated[Listing, Depends(_listing)]
