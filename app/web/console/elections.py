"""The console's front page."""

from fastapi import Request, Response

from app.elections.store import list_elections
from app.reports.store import count_reports
from app.web.console.access import private_router
from app.web.console.page import console_page, console_path
from app.web.site import site_of

router = private_router()


@router.get("/")
def elections(request: Request) -> Response:
    with site_of(request).database.read() as connection:
        rows = [
            (listing, console_path(listing), count_reports(connection, listing.id))
            for listing in list_elections(connection)
        ]
    return console_page(request, "console/elections.html", elections=rows)
