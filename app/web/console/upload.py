"""Uploading reports from a spreadsheet or a Google Forms export."""

from typing import Annotated

from fastapi import File, Request, Response, UploadFile

from app.elections.store import Listing
from app.errors import InputError
from app.files import limits
from app.files.submissions import read_submissions
from app.files.uploads import Upload
from app.reports.doubts import doubt_kinds
from app.reports.moderation import find_act
from app.reports.upload import upload_reports
from app.web.console.access import Field, NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, day_of
from app.web.site import site_of

MOST_LISTED = 1_000  # of the rows set aside

router = private_router(PREFIX + "/upload")


def _page(
    request: Request, listing: Listing, act_id: int | None = None, **context: object
) -> Response:
    with day_of(request, listing) as day:
        done = find_act(day.connection, listing.id, act_id) if act_id else None
        shown = {"done": done} if done else {}
        return day.page(
            "upload", megabytes=limits.FILE_BYTES // limits.MEGABYTE, **shown, **context
        )


@router.get("")
def upload_page(request: Request, listing: NamedElection) -> Response:
    return _page(request, listing)


@router.post("")
def upload(
    request: Request,
    listing: NamedElection,
    file: Annotated[UploadFile | None, File()] = None,
    reason: Field = "",
) -> Response:
    actor = actor_of(request, listing, reason)
    with day_of(request, listing) as day:
        election, expected = day.election, day.review.expected
    try:
        if not election.precincts:
            raise InputError("This election has no precincts yet. Add them under Set-up.")
        if file is None or not file.filename:
            raise InputError("Choose a file first.")
        sent = Upload.new(file.filename, file.file.read())
        read = read_submissions(sent.content, sent.name, election, actor.at)
    except InputError as error:
        return _page(request, listing, error=error)
    kinds = doubt_kinds(election, read.reports, expected)
    with site_of(request).database.write() as connection:
        added, act_id = upload_reports(
            connection, listing.id, election, read.reports, sent.name, kinds, actor
        )
    return _page(
        request, listing, act_id, name=sent.name, read=read, added=added, most_listed=MOST_LISTED
    )
