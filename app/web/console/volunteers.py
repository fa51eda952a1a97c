"""Making and revoking volunteers' links."""

from fastapi import Request, Response

from app.accounts.volunteers import create_link, list_links, revoke_link
from app.elections.store import Listing
from app.errors import InputError
from app.reports.sender import Channel
from app.web.console.access import Field, NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, Id, act, day_of
from app.web.console.qr import qr_code
from app.web.site import origin_of, site_of

router = private_router(PREFIX + "/volunteers")


def _page(request: Request, listing: Listing, **context: object) -> Response:
    with day_of(request, listing) as day:
        links = list_links(day.connection, listing.id)
        sent = day.search.counts_by_source(Channel.VOLUNTEER)
        return day.page("volunteers", links=links, sent=sent, **context)


@router.get("")
def volunteers(request: Request, listing: NamedElection) -> Response:
    return _page(request, listing)


@router.post("")
def create(request: Request, listing: NamedElection, name: Field = "") -> Response:
    try:
        with site_of(request).database.write() as connection:
            token = create_link(connection, listing.id, name, actor_of(request, listing))
    except InputError as error:
        return _page(request, listing, error=error)
    address = f"{origin_of(request)}/v/{token}"
    return _page(request, listing, name=name, address=address, code=qr_code(address))


@router.post("/{link_id}/revoke")
def revoke(request: Request, listing: NamedElection, link_id: Id, reason: Field = "") -> Response:
    actor = actor_of(request, listing, reason)
    return act(
        request, listing, "/volunteers", lambda db: revoke_link(db, listing.id, link_id, actor)
    )
