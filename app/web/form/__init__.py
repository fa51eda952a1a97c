"""The voter's form: sending a report, finding one's precinct, and changing a report."""

from fastapi import APIRouter

from app.web.form import amend, places, send

router = APIRouter(include_in_schema=False)
for part in (send, places, amend):
    router.include_router(part.router)
