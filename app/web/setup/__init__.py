"""The console's pages for setting up an election."""

from fastapi import APIRouter

from app.web.setup import counts, days, overview, precincts, settings

router = APIRouter()
for part in (overview, settings, precincts, days, counts):  # counts takes any other step's name
    router.include_router(part.router)
