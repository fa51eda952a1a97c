"""The one-time link that creates the first organizer, for whoever can read the server's output."""

import datetime as dt

from sqlalchemy import Connection, delete, insert, select

from app.accounts.organizers import Organizer, create_organizer, list_organizers
from app.accounts.tokens import hashed, new_token
from app.errors import InputError
from app.tables import invitations

INVITATION_LENGTH = dt.timedelta(hours=24)
SPENT = "This link has been used or has expired."


def first_organizer_path(connection: Connection, now: dt.datetime) -> str | None:
    """The link's path on the site, or None if there is an organizer already."""
    if list_organizers(connection):
        return None
    token = new_token()
    connection.execute(
        insert(invitations).values(token_hash=hashed(token), expires_at=now + INVITATION_LENGTH)
    )
    return f"/welcome/{token}"


def is_invited(connection: Connection, token: str, now: dt.datetime) -> bool:
    expires_at = connection.scalar(
        select(invitations.c.expires_at).where(invitations.c.token_hash == hashed(token))
    )
    return expires_at is not None and expires_at > now and not list_organizers(connection)


def create_first_organizer(
    connection: Connection, token: str, name: str, password: str, now: dt.datetime
) -> Organizer:
    # Of two requests at once, only one finds anything to delete.
    if not (
        is_invited(connection, token, now) and connection.execute(delete(invitations)).rowcount
    ):
        raise InputError(SPENT)
    return create_organizer(connection, name, password)
