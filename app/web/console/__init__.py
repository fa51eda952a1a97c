"""The organizer's console, and the volunteers' screen."""

from fastapi import APIRouter

from app.web.console import elections, organizers, sign_in

router = APIRouter(include_in_schema=False)
router.include_router(sign_in.private)
for part in (sign_in, elections, organizers):
    router.include_router(part.router)
