"""The page for a request that went wrong."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse


def error_page(request: Request, status: int, message: str) -> Response:
    return PlainTextResponse(message, status)
