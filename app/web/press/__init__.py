"""For the press: a widget, a share image, a feed, spreadsheets and the read API."""

from fastapi import APIRouter

from app.web.press import downloads, feed, pages, read_api, share_image

router = APIRouter()
for part in (pages, share_image, feed, downloads, read_api):
    router.include_router(part.router)
