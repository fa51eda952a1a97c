"""The image that social sites show beside a link."""

from fastapi import APIRouter, Request, Response

from app.web.api import OPEN_TO_ALL
from app.web.i18n import language_of
from app.web.prepared import Prepared
from app.web.site import site_of

router = APIRouter(include_in_schema=False)


@router.get("/e/{slug}/share.png")
async def share_image(slug: str, request: Request) -> Response:
    showing, language = await site_of(request).showing(slug), language_of(request)

    def build() -> Prepared:
        from app.web.press.card import draw_card

        headers = OPEN_TO_ALL | {"vary": "Accept-Encoding, Accept-Language"}
        return Prepared(draw_card(showing, language), "image/png", headers)

    return (await showing.page(("share", language.code), build)).response(request)
