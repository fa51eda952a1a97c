"""The organizer's console, and the volunteers' screen."""

from fastapi import APIRouter

from app.web.console import (
    ask,
    controls,
    elections,
    log,
    organizers,
    queue,
    report,
    reports,
    sheet,
    sign_in,
    upload,
    volunteers,
)

router = APIRouter(include_in_schema=False)
router.include_router(sign_in.private)
for part in (
    sign_in,
    organizers,
    elections,
    queue,
    reports,
    report,
    ask,
    volunteers,
    sheet,
    upload,
    controls,
    log,
):
    router.include_router(part.router)
