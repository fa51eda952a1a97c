"""The press page, the widget that other sites may frame, and the API's documentation."""

from fastapi import APIRouter, Request, Response

from app.web.guards import CONTENT_SECURITY_POLICY
from app.web.pages import page, public_page
from app.web.press.sketch import sketch_of
from app.web.site import site_of

router = APIRouter(include_in_schema=False)


@router.get("/e/{slug}/press")
async def press_page(slug: str, request: Request) -> Response:
    return await public_page(request, await site_of(request).showing(slug), "press/press.html")


@router.get("/e/{slug}/widget")
async def widget(slug: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    response = await public_page(
        request, showing, "press/widget.html", lambda _: {"sketch": sketch_of(showing)}
    )
    # Safe to frame, because there is nothing in it to press but links.
    response.headers["content-security-policy"] = CONTENT_SECURITY_POLICY.format("*")
    return response


@router.get("/api")
async def api_page(request: Request) -> Response:
    current = site_of(request).board.current()
    return page(request, "press/api.html", example=current and current.listing.slug)
