"""Routes for whoever runs the service."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Readers are served from memory, so the site can serve even with the database away."""
    return {"status": "ok"}
