"""Earlier days' curves: when people here vote."""

from dataclasses import replace

from fastapi import Request, Response

from app.errors import InputError
from app.files.counts import past_days_csv, read_days_file
from app.web.console.access import actor_of, private_router
from app.web.setup.steps import PREFIX, Posted, StoredElection, saved, step_page, text, uploaded

router = private_router(PREFIX)


@router.get("/days")
def days(request: Request, stored: StoredElection) -> Response:
    return step_page(request, stored, "days", typed=past_days_csv(stored.election.past_days))


@router.post("/days")
def change(request: Request, stored: StoredElection, form: Posted) -> Response:
    election, typed = stored.election, text(form, "days")
    try:
        curves = read_days_file(typed.encode(), "The table", election.setup) if typed else {}
        if upload := uploaded(form):
            curves |= read_days_file(upload.content, upload.name, election.setup)
        changed = replace(election, past_days=curves)
        stored.save(changed, actor_of(request, stored.listing), "past days")
    except InputError as error:
        return step_page(request, stored, "days", error=error, typed=typed)
    return saved(stored, "days")
