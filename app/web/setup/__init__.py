"""The console's pages for setting up an election."""

from fastapi import APIRouter

from app.web.setup import counts, days, folder, overview, precincts, settings

router = APIRouter()
for part in (folder, overview, settings, precincts, days, counts):  # counts takes any other step
    router.include_router(part.router)
