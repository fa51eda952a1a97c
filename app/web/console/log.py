"""The log of acts, and undoing one."""

from fastapi import Request, Response
from sqlalchemy import Connection

from app.accounts.volunteers import CREATE, REVOKE, set_revoked
from app.elections.store import get_election
from app.files.stored import UPDATE_MAIL, restore_mail
from app.reports.controls import check_not_superseded, set_controls
from app.reports.moderation import count_acts, load_acts, undo
from app.web.console.access import Field, NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, Id, act, day_of
from app.web.console.paging import Paging

ACTS_A_PAGE = 50

router = private_router(PREFIX + "/log")


@router.get("")
def log(request: Request, listing: NamedElection, page: int = 1) -> Response:
    with day_of(request, listing) as day:
        paging = Paging(page, count_acts(day.connection, listing.id), ACTS_A_PAGE)
        acts = load_acts(day.connection, listing.id, paging.size, paging.rows.start)
        return day.page("log", acts=acts, paging=paging)


@router.post("/{act_id}/undo")
def undo_act(
    request: Request, listing: NamedElection, act_id: Id, reason: Field = "", back: Field = ""
) -> Response:
    def work(connection: Connection) -> int:
        undone, undo_id = undo(connection, listing.id, act_id, actor_of(request, listing, reason))
        if undone.action in (CREATE, REVOKE):
            set_revoked(connection, listing.id, **undone.before)
        elif undone.before is not None:
            check_not_superseded(connection, undone)
            put_back = restore_mail if undone.action == UPDATE_MAIL else set_controls
            put_back(connection, get_election(connection, listing.slug), undone.before)
        return undo_id

    return act(request, listing, back, work)
