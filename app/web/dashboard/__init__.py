"""The dashboard pages."""

from fastapi import APIRouter

from app.web import assets
from app.web.dashboard import routes

router = APIRouter(include_in_schema=False)
router.include_router(assets.router)
router.include_router(routes.router)
