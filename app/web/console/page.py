"""Rendering a console page."""

from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.elections.store import Listing
from app.web.pages import render


def console_path(listing: Listing) -> str:
    return f"/console/e/{quote(listing.slug)}"


def console_page(
    request: Request,
    template: str,
    *,
    listing: Listing | None = None,
    status: int = 200,
    error: object = None,
    **context: object,
) -> Response:
    csrf = getattr(request.state, "csrf", "")
    common = {
        "organizer": getattr(request.state, "organizer", None),
        "csrf_field": Markup('<input type="hidden" name="csrf" value="{}">').format(csrf),
        "path": quote(request.scope["path"]),
        "listing": listing,
        "setup": listing and listing.setup,
        "home": listing and console_path(listing),
        "error": error,
    }
    return HTMLResponse(render(template, **common | context), status)
