"""Organizers' accounts. Every organizer may do everything."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, select, update

from app.accounts.names import clean_name
from app.accounts.passwords import hash_password
from app.db import upsert
from app.errors import InputError
from app.reports.moderation import VOTER
from app.tables import organizers, sessions
from app.text import folded


@dataclass(frozen=True)
class Organizer:
    id: int
    name: str
    password_hash: str = field(repr=False)


ORGANIZERS = select(organizers.c.id, organizers.c.name, organizers.c.password_hash)


def create_organizer(connection: Connection, name: str, password: str) -> Organizer:
    name = clean_name(name)
    if folded(name) == VOTER:
        raise InputError(f"The log keeps the name “{VOTER}” for voters. Choose another.")
    password_hash = hash_password(password)
    organizer_id = connection.scalar(
        upsert(connection, organizers)
        .values(name=name, folded_name=folded(name), password_hash=password_hash)
        .on_conflict_do_nothing()
        .returning(organizers.c.id)
    )
    if organizer_id is None:
        raise InputError(f"There is already an organizer named {name}.")
    return Organizer(organizer_id, name, password_hash)


def list_organizers(connection: Connection) -> list[Organizer]:
    """The oldest account first."""
    return [Organizer(*row) for row in connection.execute(ORGANIZERS.order_by(organizers.c.id))]


def find_organizer(connection: Connection, name: str) -> Organizer | None:
    named = (one for one in list_organizers(connection) if folded(one.name) == folded(name))
    return next(named, None)


def _get_organizer(connection: Connection, name: str) -> Organizer:
    organizer = find_organizer(connection, name)
    if organizer is None:
        raise InputError(f"There is no organizer named {name}.")
    return organizer


def set_password(connection: Connection, name: str, password: str) -> Organizer:
    """Also signs the organizer out everywhere."""
    old, password_hash = _get_organizer(connection, name), hash_password(password)
    connection.execute(
        update(organizers).where(organizers.c.id == old.id).values(password_hash=password_hash)
    )
    connection.execute(delete(sessions).where(sessions.c.organizer_id == old.id))
    return Organizer(old.id, old.name, password_hash)


def remove_organizer(connection: Connection, name: str) -> None:
    """Their sessions end. Their acts stay in the log."""
    # Locked, or two organizers could remove each other at once.
    everyone = connection.execute(ORGANIZERS.order_by(organizers.c.id).with_for_update()).all()
    organizer = _get_organizer(connection, name)
    if len(everyone) == 1:
        raise InputError("The last organizer cannot be removed. Add another first.")
    connection.execute(delete(organizers).where(organizers.c.id == organizer.id))
