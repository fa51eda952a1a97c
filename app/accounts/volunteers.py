"""Links that let a volunteer or poll worker enter reports, until revoked."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from app.accounts.names import clean_name
from app.accounts.tokens import hashed, new_token
from app.db import upsert
from app.errors import InputError
from app.reports.moderation import Actor, log_act
from app.tables import elections
from app.tables import volunteer_links as links

CREATE, REVOKE = "create", "revoke"


@dataclass(frozen=True)
class Link:
    id: int
    slug: str
    name: str  # also the source of its reports
    revoked: bool


_LINKS = select(links.c.id, elections.c.slug, links.c.name, links.c.revoked).join(elections)


def create_link(connection: Connection, election_id: int, name: str, actor: Actor) -> str:
    """The link's token, which is not kept."""
    name, token = clean_name(name), new_token()
    link_id = connection.scalar(
        upsert(connection, links)
        .values(election_id=election_id, name=name, token_hash=hashed(token))
        .on_conflict_do_nothing()
        .returning(links.c.id)
    )
    if link_id is None:
        raise InputError(f"There is already a link named {name}. Choose another name.")
    before = {"link_id": link_id, "revoked": True}
    log_act(connection, election_id, actor, CREATE, f"the volunteer link for {name}", before)
    return token


def revoke_link(connection: Connection, election_id: int, link_id: int, actor: Actor) -> int:
    name = set_revoked(connection, election_id, link_id, True)
    before = {"link_id": link_id, "revoked": False}
    return log_act(connection, election_id, actor, REVOKE, f"the volunteer link for {name}", before)


def set_revoked(connection: Connection, election_id: int, link_id: int, revoked: bool) -> str:
    """Gives the link's name."""
    name: str | None = connection.scalar(
        update(links)
        .where(links.c.election_id == election_id, links.c.id == link_id)
        .where(links.c.revoked != revoked)
        .values(revoked=revoked)
        .returning(links.c.name)
    )
    if name is None:
        raise InputError(f"That link is already {'revoked' if revoked else 'working'}.")
    return name


def list_links(connection: Connection, election_id: int) -> list[Link]:
    ours = _LINKS.where(links.c.election_id == election_id).order_by(links.c.id.desc())
    return [Link(*row) for row in connection.execute(ours)]


def working_link(connection: Connection, token: str) -> Link | None:
    found = _LINKS.where(links.c.token_hash == hashed(token), ~links.c.revoked)
    row = connection.execute(found).first()
    return None if row is None else Link(*row)
