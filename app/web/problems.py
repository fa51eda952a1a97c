"""Errors as responses: JSON from the API, a page from everywhere else."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from app.db import Unavailable
from app.errors import InputError
from app.messages import translatable
from app.reports.judge import Refusal
from app.web.error_page import error_page
from app.web.site import site_of

TRY_AGAIN = translatable("The service is busy. Please try again in a moment.")
OUR_FAULT = translatable("Something went wrong on our side. Please try again in a moment.")


class Problem(BaseModel):
    field: str | None = None
    msg: str


class Problems(BaseModel):
    detail: list[Problem]


def problem_response(
    request: Request,
    status: int,
    problems: Mapping[str | None, str],
    headers: Mapping[str, str] | None = None,
) -> Response:
    """`problems` holds a message by field, or under None if it concerns no field."""
    if request.url.path.startswith("/api/"):
        detail = [{"field": field, "msg": text} for field, text in problems.items()]
        response: Response = JSONResponse({"detail": detail}, status)
        response.headers["access-control-allow-origin"] = "*"
    else:
        messages = (f"{field}: {text}" if field else text for field, text in problems.items())
        response = error_page(request, status, " ".join(messages))
    response.headers.update(headers or {})
    return response


async def _handle(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return problem_response(request, 422, {f: str(text) for f, text in error.problems.items()})
    if isinstance(error, RequestValidationError):
        problems: dict[str | None, str] = {}
        for fault in error.errors():
            names = [part for part in fault["loc"][:2] if isinstance(part, str)]
            problems.setdefault(names[-1], fault["msg"])
        return problem_response(request, 422, problems)
    if isinstance(error, InputError):
        return problem_response(request, 422, {None: str(error)})
    if isinstance(error, HTTPException):
        return problem_response(request, error.status_code, {None: error.detail}, error.headers)
    if isinstance(error, Unavailable):
        return problem_response(request, 503, {None: TRY_AGAIN}, {"retry-after": "5"})
    site_of(request).metrics.errors.inc()  # uvicorn logs the traceback, and hangs up
    return problem_response(request, 500, {None: OUR_FAULT}, {"connection": "close"})


def handle_errors(app: FastAPI) -> None:
    for kind in (InputError, RequestValidationError, HTTPException, *Unavailable, Exception):
        app.add_exception_handler(kind, _handle)
