"""Readiness, and what follows it: a rehearsal, publishing and the export."""

from urllib.parse import quote

from fastapi import Request, Response

from app.elections.store import Visibility, find_election
from app.errors import InputError
from app.files.readiness import check_readiness, is_ready
from app.files.stored import Stored
from app.files.zipped import zipped_folder
from app.replay.rehearsal import rehearsal_slug, start_rehearsal
from app.web.console.access import actor_of, private_router, see_other
from app.web.console.page import console_path
from app.web.setup.steps import PREFIX, Posted, StoredElection, setup_path, step_page, text
from app.web.site import site_of

router = private_router(PREFIX)


@router.get("")
def overview(request: Request, stored: StoredElection) -> Response:
    return _page(request, stored)


@router.post("/publish")
def publish(request: Request, stored: StoredElection, form: Posted) -> Response:
    try:
        stored.publish(actor_of(request, stored.listing), public=not text(form, "draft"))
    except InputError as error:
        return _page(request, stored, error)
    return see_other(setup_path(stored.listing.slug))


@router.post("/rehearse")
def rehearse(request: Request, stored: StoredElection) -> Response:
    try:
        if stored.listing.visibility is Visibility.REHEARSAL:
            raise InputError("This is a rehearsal. Start another from the real election.")
        listing, _ = start_rehearsal(stored.database, stored.election, site_of(request).clock)
    except InputError as error:
        return _page(request, stored, error)
    return see_other(console_path(listing))


@router.get("/export.zip")
def export(stored: StoredElection) -> Response:
    slug = stored.listing.slug
    return Response(
        zipped_folder(slug, stored.files()),
        media_type="application/zip",
        headers={"content-disposition": f"attachment; filename*=UTF-8''{quote(slug)}.zip"},
    )


def _page(request: Request, stored: Stored, error: InputError | None = None) -> Response:
    findings = check_readiness(stored.election, stored.listing.time(site_of(request).clock()))
    with stored.database.read() as connection:
        rehearsal = find_election(connection, rehearsal_slug(stored.listing.slug))
    return step_page(
        request,
        stored,
        "overview",
        error=error,
        findings=findings,
        ready=is_ready(findings),
        rehearsal=rehearsal,
    )
