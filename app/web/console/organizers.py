"""Adding and removing organizers, and changing one's password."""

from fastapi import Request, Response

from app.accounts.guessing import browser_mark, check_password
from app.accounts.organizers import (
    create_organizer,
    list_organizers,
    remove_organizer,
    set_password,
)
from app.accounts.passwords import random_password
from app.errors import InputError
from app.web.client import client_address
from app.web.console.access import Field, organizer_of, private_router, see_other
from app.web.console.page import console_page
from app.web.console.sign_in import enter
from app.web.site import site_of

router = private_router("/organizers")


def _page(request: Request, error: InputError | None = None, **context: object) -> Response:
    with site_of(request).database.read() as connection:
        everyone = list_organizers(connection)
    return console_page(
        request,
        "console/organizers.html",
        listing=None,
        status=422 if error else 200,
        error=error,
        organizers=everyone,
        **context,
    )


@router.get("")
def organizers(request: Request, changed: bool = False) -> Response:
    return _page(request, changed=changed)


@router.post("")
def add(request: Request, name: Field = "") -> Response:
    password = random_password()
    try:
        with site_of(request).database.write() as connection:
            added = create_organizer(connection, name, password)
    except InputError as error:
        return _page(request, error)
    return _page(request, added=added.name, password=password)


@router.post("/remove")
def remove(request: Request, name: Field = "") -> Response:
    try:
        with site_of(request).database.write() as connection:
            remove_organizer(connection, name)
    except InputError as error:
        return _page(request, error)
    return see_other("/console/organizers")


@router.post("/password")
def change_password(request: Request, current: Field = "", password: Field = "") -> Response:
    site, me = site_of(request), organizer_of(request)
    guesser = client_address(request), browser_mark(me)
    try:
        if not check_password(site.database, me.name, current, *guesser, site.clock()):
            raise InputError("That is not your current password.")
        with site.database.write() as connection:
            me = set_password(connection, me.name, password)
    except InputError as error:
        return _page(request, error)
    return enter(request, me, "/console/organizers?changed=1")
