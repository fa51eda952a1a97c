"""Checking a password, ever more slowly for whoever keeps getting it wrong.

Guesses count against the guesser and never the account, so a stranger cannot lock an organizer
out. A browser that has signed in before is a guesser apart from its address, which a stranger
may share.
"""

import datetime as dt
import hmac
from math import ceil

from sqlalchemy import Connection, delete, update

from app.accounts.organizers import Organizer, find_organizer, list_organizers
from app.accounts.passwords import password_matches
from app.accounts.tokens import hashed
from app.db import Database, upsert
from app.errors import InputError
from app.reports.sender import Address, hashed_address
from app.tables import password_guesses as guesses

FREE_GUESSES = 5
LONGEST_WAIT_MINUTES = 15
_FORGOTTEN_AFTER = dt.timedelta(days=1)


class TooManyGuesses(InputError):
    def __init__(self, wait: dt.timedelta) -> None:
        self.seconds = ceil(wait.total_seconds())
        super().__init__(f"Too many wrong passwords. Try again in {ceil(self.seconds / 60)} min.")


def browser_mark(organizer: Organizer) -> str:
    """Proof of having signed in with the current password. It lets nobody in."""
    return hashed(f"browser {organizer.password_hash}")


def check_password(
    database: Database, name: str, password: str, address: Address, mark: str, now: dt.datetime
) -> Organizer | None:
    """The organizer with that name and password, if there is one."""
    with database.read() as connection:
        everyone, organizer = list_organizers(connection), find_organizer(connection, name)
    if not everyone:
        return None
    if organizer and hmac.compare_digest(mark.encode(), browser_mark(organizer).encode()):
        guesser = hashed(mark)
    else:
        # A salted hash makes a key that every process shares and no outsider knows.
        guesser = hashed_address(everyone[0].password_hash.encode(), address)
    # Counted before it is checked, so that guesses sent together cannot all be the first.
    with database.write() as connection:
        _count_guess(connection, guesser, now)
    if not password_matches(organizer.password_hash if organizer else None, password):
        return None
    with database.write() as connection:
        connection.execute(delete(guesses).where(guesses.c.guesser == guesser))
    return organizer


def forget_guesses(connection: Connection) -> None:
    connection.execute(delete(guesses))


def _count_guess(connection: Connection, guesser: str, now: dt.datetime) -> None:
    """Raising rolls the count back, so trying too soon does not lengthen the wait."""
    connection.execute(delete(guesses).where(guesses.c.last_at < now - _FORGOTTEN_AFTER))
    count, last_at = connection.execute(
        upsert(connection, guesses)
        .values(guesser=guesser, guesses=1, last_at=now)
        .on_conflict_do_update(index_elements=["guesser"], set_={"guesses": guesses.c.guesses + 1})
        .returning(guesses.c.guesses, guesses.c.last_at)
    ).one()
    if count > FREE_GUESSES:
        minutes = min(2 ** (count - FREE_GUESSES - 1), LONGEST_WAIT_MINUTES)
        if (allowed_at := last_at + dt.timedelta(minutes=minutes)) > now:
            raise TooManyGuesses(allowed_at - now)
    connection.execute(update(guesses).where(guesses.c.guesser == guesser).values(last_at=now))
