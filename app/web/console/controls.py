"""Pausing publication, the notice, polling hours, and the worker's health."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.reports.controls import LONGEST_NOTICE, extend_hours, post_notice, set_paused
from app.web.console.access import Field, NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, act, day_of
from app.web.console.health import health_of

_HERE = "/controls"

router = private_router(PREFIX + _HERE)


@router.get("")
def controls(request: Request, listing: NamedElection) -> Response:
    with day_of(request, listing) as day:
        return day.page("controls", health=health_of(day), longest_notice=LONGEST_NOTICE)


@router.post("/pause")
def pause(
    request: Request, listing: NamedElection, paused: Annotated[bool, Form()], reason: Field = ""
) -> Response:
    actor = actor_of(request, listing, reason)
    return act(request, listing, _HERE, lambda db: set_paused(db, listing, paused, actor))


@router.post("/notice")
def notice(
    request: Request, listing: NamedElection, notice: Field = "", reason: Field = ""
) -> Response:
    actor = actor_of(request, listing, reason)
    return act(request, listing, _HERE, lambda db: post_notice(db, listing, notice, actor))


@router.post("/hours")
def hours(
    request: Request, listing: NamedElection, closes: Field = "", reason: Field = ""
) -> Response:
    actor = actor_of(request, listing, reason)
    return act(request, listing, _HERE, lambda db: extend_hours(db, listing, closes, actor))
