"""For the press: a widget, a share image, a feed, spreadsheets and the read API."""

from fastapi import APIRouter

from app.web.press import downloads, read_api

router = APIRouter()
for part in (downloads, read_api):
    router.include_router(part.router)
