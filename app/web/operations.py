"""Routes for whoever runs the service."""

from hmac import compare_digest

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST

from app.web.site import site_of

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Readers are served from memory, so the site can serve even with the database away."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(request: Request) -> Response:
    """Whether this process is in touch with the database, and so can take reports."""
    board = site_of(request).board
    state = {"database": board.in_touch, "workers": board.workers}
    return JSONResponse(state, 200 if board.in_touch else 503)


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    """By token and never by address: behind a proxy on this machine, every peer is loopback."""
    site = site_of(request)
    token = site.settings.metrics_token.get_secret_value()
    given = request.headers.get("authorization", "").encode("latin-1")
    if not token or not compare_digest(given, f"Bearer {token}".encode()):
        raise HTTPException(404)
    return Response(site.metrics.text(), media_type=CONTENT_TYPE_LATEST)
