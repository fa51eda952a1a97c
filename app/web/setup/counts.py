"""Uploading past results, mail counts or certified results: a preview, corrections, saving."""

from dataclasses import replace

from fastapi import Request, Response
from starlette.datastructures import FormData

from app.errors import InputError
from app.files import official, uploads
from app.files.boundaries import open_precinct_file, read_precincts, suggest_fields
from app.files.layout import METHODS, ROLE_NAMES, Layout, Role, suggest_values
from app.files.official import OfficialFile, Purpose
from app.files.stored import Stored
from app.files.summary import history_summary, mail_summary, results_summary
from app.files.tally import Tally
from app.files.unsplit import unsplit_warning
from app.files.uploads import Upload
from app.reports.moderation import Actor
from app.reports.sender import digest
from app.reports.spelling import read_number
from app.web.console.access import actor_of, private_router
from app.web.setup import steps
from app.web.setup.steps import PREFIX, Posted, StoredElection, position, saved, step_page, text
from app.web.site import site_of

router = private_router(PREFIX)

_ROLES = {role.value: role for role in Role}


@router.post("/history/remove")
def remove(request: Request, stored: StoredElection, form: Posted) -> Response:
    label = text(form, "label")
    changed = official.without_past(stored.election, label)
    stored.save(changed, actor_of(request, stored.listing), f"removed {label}")
    return saved(stored, "history")


@router.get("/{purpose}")
def counts(request: Request, stored: StoredElection, purpose: Purpose) -> Response:
    return _upload_page(request, stored, purpose)


@router.post("/{purpose}")
def read(request: Request, stored: StoredElection, purpose: Purpose, form: Posted) -> Response:
    try:
        upload, old = _uploads(stored, form)
        file, about_file = _open(stored, purpose, form, upload, old)
    except InputError as error:
        return _upload_page(request, stored, purpose, error)
    for new in () if text(form, "token") else filter(None, (upload, old)):
        uploads.keep(stored.database, stored.listing.id, new, site_of(request).clock())
    layout, counted, problem = _layout(form, file), None, None
    choices = sorted(layout.roles.items()), sorted(layout.methods.items()), sorted(layout.races)
    reading = digest(*choices, file.table.sheet, about_file)
    try:
        counted = file.tally(layout)
        if text(form, "save"):
            if text(form, "seen") != reading:
                raise InputError(steps.CHANGED_SINCE_PREVIEW)
            _save(stored, file, counted, form, actor_of(request, stored.listing))
            uploads.discard(stored.database, upload.token, old.token if old else "")
            return saved(stored, purpose)
    except InputError as error:
        problem = error
    offered = (Role.PRECINCT, Role.WARD, Role.METHOD, Role.RACE, *purpose.wanted, Role.IGNORED)
    return step_page(
        request,
        stored,
        purpose,
        "counts_preview",
        problem,
        upload=upload,
        old=old,
        table=file.table,
        layout=layout,
        counted=counted,
        reading=reading,
        unsplit=counted
        and purpose is Purpose.HISTORY
        and unsplit_warning(stored.election, counted),
        role_names=ROLE_NAMES,
        column_roles=offered,
        method_roles=(*METHODS, Role.IGNORED),
        methods=layout.values(file.table, Role.METHOD),
        races=layout.values(file.table, Role.RACE),
        label=text(form, "label") or official.suggest_label(upload.name),
        ballots_cast=text(form, "ballots_cast"),
        **about_file,
    )


def _upload_page(
    request: Request, stored: Stored, purpose: Purpose, error: InputError | None = None
) -> Response:
    summary: object
    if purpose is Purpose.HISTORY:
        summary = history_summary(stored.election)
    elif purpose is Purpose.MAIL:
        summary = mail_summary(stored.election)
    else:
        summary = results_summary(stored.results())
    return step_page(request, stored, purpose, error=error, summary=summary)


def _uploads(stored: Stored, form: FormData) -> tuple[Upload, Upload | None]:
    """The file of counts, and the boundaries of its time."""
    if not text(form, "token"):
        return steps.required_upload(form), steps.uploaded(form, "boundaries")
    token, old = text(form, "token"), text(form, "old_token")
    kept_in = stored.database, stored.listing.id
    return uploads.fetch(*kept_in, token), uploads.fetch(*kept_in, old) if old else None


def _open(
    stored: Stored, purpose: Purpose, form: FormData, upload: Upload, old: Upload | None
) -> tuple[OfficialFile, dict[str, object]]:
    """The file, and the choices that were made in opening it."""
    election, sheet = stored.election, str(form.get("sheet", ""))
    choices: dict[str, object] = {}
    lines = None
    if old:
        boundaries = open_precinct_file(old.content, old.name, election.setup)
        chosen = position(form, "old_precinct", len(boundaries.table.header))
        fields = suggest_fields(boundaries.table, election.setup, chosen)
        lines = read_precincts(boundaries, fields).precincts
        choices |= {"old_header": boundaries.table.header, "old_precinct": fields.precinct}
    file = official.open_official(
        election, purpose, upload.content, upload.name, sheet, lines or ()
    )
    return file, choices


def _layout(form: FormData, file: OfficialFile) -> Layout:
    """The form's choices, or a fresh guess for a file or sheet that has not been shown yet."""
    if not text(form, "token") or text(form, "sheet") != text(form, "shown_sheet"):
        return file.suggest()
    table = file.table
    chosen = {one: _ROLES.get(text(form, f"column-{one}")) for one in range(len(table.header))}
    layout = Layout({one: role for one, role in chosen.items() if role and role != Role.IGNORED})
    # Methods and races are known by their place in their column, so only while that stays.
    if position(form, "shown_method", len(table.header)) == layout.column(Role.METHOD):
        for index, value in enumerate(layout.values(table, Role.METHOD)):
            if role := _ROLES.get(text(form, f"method-{index}")):
                layout.methods[value] = role
    if position(form, "shown_race", len(table.header)) == layout.column(Role.RACE):
        races = enumerate(layout.values(table, Role.RACE))
        layout = replace(layout, races={race for i, race in races if text(form, f"race-{i}")})
    suggest_values(table, layout)
    return layout


def _save(stored: Stored, file: OfficialFile, counted: Tally, form: FormData, actor: Actor) -> None:
    election, name = stored.election, file.table.name
    if file.purpose is Purpose.MAIL:
        stored.save_mail(official.with_mail(election, counted), actor, name)
    elif file.purpose is Purpose.RESULTS:
        stored.save_results(official.certified(election, counted), actor, name)
    else:
        label, typed_total = text(form, "label"), text(form, "ballots_cast")
        total = read_number(typed_total[:40])
        if typed_total and total is None:
            raise InputError("ballots cast: enter a whole number, or leave it blank.")
        changed = official.with_past(election, label, official.past_turnout(counted), total)
        stored.save(changed, actor, f"{label} from {name}")
