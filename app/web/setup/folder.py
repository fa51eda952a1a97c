"""Importing a zipped election folder."""

from fastapi import Request, Response

from app.errors import InputError
from app.files import limits
from app.files.stored import import_election
from app.files.zipped import read_zipped_folder
from app.reports.moderation import Actor
from app.web.console.access import organizer_of, private_router
from app.web.console.page import console_page
from app.web.setup.steps import Posted, required_upload, setup_path, text
from app.web.site import site_of

router = private_router()


@router.get("/import")
def folder(request: Request) -> Response:
    return _page(request)


@router.post("/import")
def read(request: Request, form: Posted) -> Response:
    site = site_of(request)
    actor = Actor(organizer_of(request).name, "", site.clock())
    try:
        upload = required_upload(form)
        contents, results = read_zipped_folder(upload.content, upload.name)
        force = bool(text(form, "replace"))
        added = import_election(site.database, contents, results, actor, force)
    except InputError as error:
        return _page(request, error)
    return _page(request, folder=contents, added=added, base=setup_path(contents.election.slug))


def _page(request: Request, error: InputError | None = None, **context: object) -> Response:
    return console_page(
        request,
        "setup/import.html",
        listing=None,
        status=422 if error else 200,
        error=error,
        megabytes=limits.FILE_BYTES // limits.MEGABYTE,
        **context,
    )
