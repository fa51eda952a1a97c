"""Files kept between their upload and the organizer's confirming how they are read."""

import datetime as dt
import secrets
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from app.db import Database
from app.errors import InputError
from app.tables import uploads

KEPT_FOR = dt.timedelta(days=1)


@dataclass(frozen=True)
class Upload:
    token: str
    name: str
    content: bytes

    @classmethod
    def new(cls, name: str, content: bytes) -> "Upload":
        printable = "".join(filter(str.isprintable, name))
        return cls(secrets.token_hex(16), printable[-120:], content)


def keep(database: Database, election_id: int, upload: Upload, now: dt.datetime) -> None:
    with database.write() as connection:
        connection.execute(delete(uploads).where(uploads.c.uploaded_at < now - KEPT_FOR))
        connection.execute(
            insert(uploads).values(election_id=election_id, uploaded_at=now, **vars(upload))
        )


def fetch(database: Database, election_id: int, token: str) -> Upload:
    query = select(*uploads.c["token", "name", "content"]).filter_by(
        election_id=election_id, token=token
    )
    with database.read() as connection:
        row = connection.execute(query).first() if token.isalnum() else None
    if row is None:
        raise InputError("That file has already been saved, or has expired. Upload it again.")
    return Upload(*row)


def discard(database: Database, *tokens: str) -> None:
    with database.write() as connection:
        connection.execute(delete(uploads).where(uploads.c.token.in_(tokens)))
