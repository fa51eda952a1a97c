"""The dashboard pages."""

from fastapi import APIRouter

from app.web import assets

router = APIRouter(include_in_schema=False)
router.include_router(assets.router)
