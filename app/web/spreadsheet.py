"""One of an election's public CSV files, as a download."""

from collections.abc import Callable
from urllib.parse import quote

from fastapi import Request, Response

from app.web.api import OPEN_TO_ALL
from app.web.prepared import Prepared
from app.web.showing import Showing


async def csv_download(
    request: Request, showing: Showing, name: str, write: Callable[[], str]
) -> Response:
    saved_as = f"attachment; filename*=UTF-8''{quote(showing.listing.slug)}-{name}"
    headers = OPEN_TO_ALL | {"content-disposition": saved_as}
    prepared = await showing.page(
        name, lambda: Prepared(write(), "text/csv; charset=utf-8", headers)
    )
    return prepared.response(request)
