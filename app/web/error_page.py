"""The page for a request that went wrong."""

from http import HTTPStatus

from fastapi import Request, Response

from app.web.pages import page


def error_page(request: Request, status: int, message: str) -> Response:
    # The framework's own "Not Found" adds nothing to the heading.
    detail = "" if message == HTTPStatus(status).phrase else message
    return page(request, "error.html", status, code=status, message=detail)
