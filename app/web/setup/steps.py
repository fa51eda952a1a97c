"""What every set-up page shares: the election being set up, its steps, and posted forms."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData, UploadFile

from app.errors import InputError
from app.files import limits
from app.files.left_out import row_ranges
from app.files.stored import Stored, load
from app.files.summary import mail_summary
from app.files.uploads import Upload
from app.web.console.access import NamedElection, see_other
from app.web.console.page import console_page
from app.web.site import site_of

PREFIX = "/e/{slug}/setup"
STEPS = {
    "settings": "Settings",
    "precincts": "Precincts",
    "history": "Past results",
    "mail": "Registration and mail",
    "days": "Past days",
    "results": "Certified results",
}
CHANGED_SINCE_PREVIEW = "You changed how the file is read. Check the new preview, then save."


def _stored(request: Request, listing: NamedElection) -> Stored:
    return load(site_of(request).database, listing.slug)


async def _form(request: Request) -> FormData:
    return await request.form()


StoredElection = Annotated[Stored, Depends(_stored)]
Posted = Annotated[FormData, Depends(_form)]


def text(form: FormData, name: str) -> str:
    value = form.get(name, "")
    return value.strip() if isinstance(value, str) else ""


def position(form: FormData, name: str, below: int) -> int | None:
    """The column or option that a field chose, if it is one of those offered."""
    value = text(form, name)[:9]
    return int(value) if value.isdecimal() and int(value) < below else None


def uploaded(form: FormData, name: str = "file") -> Upload | None:
    file = form.get(name)
    if not isinstance(file, UploadFile) or not file.filename:
        return None
    limits.check_size(file.size or 0, file.filename)
    return Upload.new(file.filename, file.file.read())


def required_upload(form: FormData) -> Upload:
    upload = uploaded(form)
    if upload is None:
        raise InputError("Choose a file first.")
    return upload


def setup_path(slug: str) -> str:
    return f"/console{PREFIX}".format(slug=quote(slug))


def saved(stored: Stored, step: str) -> Response:
    return see_other(f"{setup_path(stored.listing.slug)}/{step}?saved=1")


def _done(stored: Stored) -> dict[str, bool]:
    election = stored.election
    return {
        "settings": True,
        "precincts": bool(election.precincts),
        "history": bool(election.history),
        "mail": any(total.precincts for total in mail_summary(election).values()),
        "days": bool(election.past_days),
        "results": stored.listing.has_results,
    }


def step_page(
    request: Request,
    stored: Stored,
    step: str,
    template: str = "",
    error: object = None,
    **context: object,
) -> Response:
    return console_page(
        request,
        f"setup/{template or step}.html",
        listing=stored.listing,
        status=422 if error else 200,
        error=error,
        election=stored.election,
        steps=STEPS,
        step=step,
        done=_done(stored),
        row_ranges=row_ranges,
        base=setup_path(stored.listing.slug),
        saved="saved" in request.query_params,
        megabytes=limits.FILE_BYTES // limits.MEGABYTE,
        **context,
    )
