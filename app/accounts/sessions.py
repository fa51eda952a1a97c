"""Being signed in."""

import datetime as dt

from sqlalchemy import Connection, delete, insert

from app.accounts.organizers import ORGANIZERS, Organizer
from app.accounts.tokens import hashed, new_token
from app.tables import sessions

SESSION_LENGTH = dt.timedelta(hours=24)  # one sign-in lasts from before opening to the count


def start_session(connection: Connection, organizer: Organizer, now: dt.datetime) -> str:
    """The new session's token."""
    token = new_token()
    connection.execute(delete(sessions).where(sessions.c.expires_at <= now))
    connection.execute(
        insert(sessions).values(
            token_hash=hashed(token), organizer_id=organizer.id, expires_at=now + SESSION_LENGTH
        )
    )
    return token


def signed_in(connection: Connection, token: str, now: dt.datetime) -> Organizer | None:
    row = connection.execute(
        ORGANIZERS.join(sessions).where(
            sessions.c.token_hash == hashed(token), sessions.c.expires_at > now
        )
    ).first()
    return None if row is None else Organizer(*row)


def end_session(connection: Connection, token: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.token_hash == hashed(token)))


def csrf_token(token: str) -> str:
    """What a session's forms carry. Only a holder of the session's token can work it out."""
    return hashed(f"csrf {token}")
