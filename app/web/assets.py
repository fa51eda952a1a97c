"""Static files, served compressed from memory under addresses that change with their content."""

import mimetypes
from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from app.web.prepared import Prepared

STATIC = Path(__file__).with_name("static")
FOR_GOOD = "public, max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in STATIC.iterdir() if path.is_file()}


@cache
def static_url(name: str) -> str:
    return f"/static/{sha256(_files()[name]).hexdigest()[:10]}/{name}"


def static_text(name: str) -> str:
    return _files()[name].decode()


@cache
def _prepared(name: str, current: bool) -> Prepared:
    media_type = f"{mimetypes.guess_type(name)[0]}; charset=utf-8"
    return Prepared(_files()[name], media_type, {"cache-control": FOR_GOOD} if current else None)


@router.get("/static/{digest}/{name}")
async def static_file(digest: str, name: str, request: Request) -> Response:
    """A page from before an upgrade gets today's file, but no cache keeps it under that address."""
    if name not in _files():
        raise HTTPException(404)
    return _prepared(name, static_url(name) == f"/static/{digest}/{name}").response(request)
