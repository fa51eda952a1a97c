"""Uploading precincts: a preview, the organizer's corrections, then saving."""

from fastapi import Request, Response
from starlette.datastructures import FormData

from app.elections.outlines import outlines_of
from app.elections.setup import Setup
from app.errors import InputError
from app.files import uploads
from app.files.boundaries import Fields, open_precinct_file, read_precincts, suggest_fields
from app.files.table import Table
from app.reports.sender import digest
from app.web.console.access import actor_of, private_router
from app.web.setup import steps
from app.web.setup.steps import PREFIX, Posted, StoredElection, position, saved, step_page, text
from app.web.site import site_of

router = private_router(PREFIX)

_WARD_LENGTHS = {"auto": None, "none": 0} | {f"first-{length}": length for length in range(1, 10)}


@router.get("/precincts")
def precincts(request: Request, stored: StoredElection) -> Response:
    return step_page(request, stored, "precincts")


@router.post("/precincts")
def read(request: Request, stored: StoredElection, form: Posted) -> Response:
    election, token = stored.election, text(form, "token")
    try:
        if token:
            upload = uploads.fetch(stored.database, stored.listing.id, token)
        else:
            upload = steps.required_upload(form)
        file = open_precinct_file(upload.content, upload.name, election.setup)
    except InputError as error:
        return step_page(request, stored, "precincts", error=error)
    if not token:
        uploads.keep(stored.database, stored.listing.id, upload, site_of(request).clock())
    fields, listed, problem = _fields(form, file.table, election.setup), None, None
    new, loss = None, ""
    try:
        listed = read_precincts(file, fields)
        new = stored.replacement(listed.precincts)
        loss = digest(new.losses, new.losers)  # consent is to the loss that was shown
        if text(form, "save"):
            if text(form, "seen") != str(fields):
                raise InputError(steps.CHANGED_SINCE_PREVIEW)
            accepted = text(form, "accept_loss") == loss
            stored.save_precincts(new, actor_of(request, stored.listing), upload.name, accepted)
            uploads.discard(stored.database, token)
            return saved(stored, "precincts")
    except InputError as error:
        problem = error
    return step_page(
        request,
        stored,
        "precincts",
        "precincts_preview",
        problem,
        upload=upload,
        table=file.table,
        fields=fields,
        listed=listed,
        new=new,
        loss=loss,
        outlines=new and outlines_of(new.election),
    )


def _fields(form: FormData, table: Table, setup: Setup) -> Fields:
    columns = len(table.header)
    precinct = position(form, "precinct", columns)
    if precinct is None:
        return suggest_fields(table, setup)
    ward_length = _WARD_LENGTHS.get(text(form, "ward"))
    return Fields(
        precinct, position(form, "ward", columns), ward_length, position(form, "name", columns)
    )
