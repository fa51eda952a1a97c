"""Signing in and out, and creating the first organizer.

The open pages are outside /console/, where bodies may be large.
"""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from app.accounts.first_run import SPENT, create_first_organizer, is_invited
from app.accounts.guessing import TooManyGuesses, browser_mark, check_password
from app.accounts.organizers import Organizer, list_organizers
from app.accounts.sessions import SESSION_LENGTH, end_session, start_session
from app.errors import InputError
from app.web.client import client_address
from app.web.console.access import (
    SESSION_COOKIE,
    Field,
    private_router,
    refuse_other_sites,
    see_other,
)
from app.web.console.page import console_page
from app.web.site import site_of

BROWSER_COOKIE = "turnout_browser"

router = APIRouter(include_in_schema=False)
private = private_router()

Next = Annotated[str, Query(alias="next")]


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    with site_of(request).database.read() as connection:
        nobody = not list_organizers(connection)
    return console_page(request, "console/sign_in.html", nobody=nobody, name="")


@router.post("/sign-in")
def sign_in(request: Request, name: Field = "", password: Field = "", to: Next = "") -> Response:
    refuse_other_sites(request)
    site, mark = site_of(request), request.cookies.get(BROWSER_COOKIE, "")
    try:
        organizer = check_password(
            site.database, name, password, client_address(request), mark, site.clock()
        )
    except TooManyGuesses as error:
        page = console_page(request, "console/sign_in.html", status=429, error=error, name=name)
        page.headers["retry-after"] = str(error.seconds)
        return page
    if organizer is None:
        wrong = "That name and password do not match."
        return console_page(request, "console/sign_in.html", status=403, error=wrong, name=name)
    return enter(request, organizer, to if to.startswith("/console/") else "/console/")


@private.post("/sign-out")
def sign_out(request: Request) -> Response:
    with site_of(request).database.write() as connection:
        end_session(connection, request.cookies[SESSION_COOKIE])
    response = see_other("/sign-in")
    response.delete_cookie(SESSION_COOKIE, path="/console")
    return response


@router.get("/welcome/{token}")
def welcome_page(request: Request, token: str) -> Response:
    _require_invitation(request, token)
    return console_page(request, "console/welcome.html", name="")


@router.post("/welcome/{token}")
def welcome(request: Request, token: str, name: Field = "", password: Field = "") -> Response:
    _require_invitation(request, token)
    site = site_of(request)
    try:
        with site.database.write() as connection:
            organizer = create_first_organizer(connection, token, name, password, site.clock())
    except InputError as error:
        return console_page(request, "console/welcome.html", status=422, error=error, name=name)
    return enter(request, organizer, "/console/")


def _require_invitation(request: Request, token: str) -> None:
    site = site_of(request)
    with site.database.read() as connection:
        if not is_invited(connection, token, site.clock()):
            raise HTTPException(404, SPENT)


def enter(request: Request, organizer: Organizer, path: str) -> Response:
    """Start a session and go to `path`."""
    site = site_of(request)
    with site.database.write() as connection:
        token = start_session(connection, organizer, site.clock())
    # The browser's Origin tells of TLS even at a proxy that does not.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https")
    response = see_other(path)
    # The paths keep both cookies off public pages, which a CDN may cache.
    for name, value, under, length in (
        (SESSION_COOKIE, token, "/console", SESSION_LENGTH),
        (BROWSER_COOKIE, browser_mark(organizer), "/sign-in", dt.timedelta(days=365)),
    ):
        seconds = int(length.total_seconds())
        response.set_cookie(name, value, seconds, path=under, secure=secure, httponly=True)
    return response
