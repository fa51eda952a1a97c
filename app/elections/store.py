"""Elections in the database."""

import datetime as dt
import functools
import logging
import re
import secrets
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, select, update

from app.clock import Pace
from app.db import upsert
from app.elections.election import Election, Results
from app.elections.parts import election_from, parts_of, results_from, results_part
from app.elections.setup import Setup
from app.errors import InputError
from app.packing import pack, unpack
from app.tables import election_parts, elections, publications

_SLUG = re.compile(r"\w[\w.-]{0,99}")
_RESULTS = "results"


class Visibility(StrEnum):
    DRAFT = "draft"  # only organizers see it
    PUBLIC = "public"
    REHEARSAL = "rehearsal"  # open to those with its address, and never listed


@dataclass(frozen=True)
class Listing:
    """An election's row: all but its bulky parts."""

    id: int
    slug: str
    visibility: Visibility
    setup: Setup
    version: int
    revision: int
    paused: bool
    notice: str
    pace: Pace | None
    address_key: bytes | None
    signing_key: bytes
    has_results: bool

    def time(self, now: dt.datetime) -> dt.datetime:
        """The time by this election's clock, which runs fast in a replay."""
        return self.pace.at(now) if self.pace else now


_LISTINGS = select(
    elections,
    exists()
    .where(election_parts.c.election_id == elections.c.id, election_parts.c.name == _RESULTS)
    .label("has_results"),
)


def _listing(row: Row[Any]) -> Listing:
    parsed: dict[str, Any] = {
        "visibility": Visibility(row.visibility),
        "setup": Setup.model_validate(row.setup),
        "pace": row.pace and Pace.model_validate(row.pace),
    }
    return Listing(**(row._asdict() | parsed))


@functools.cache
def _warn_once(slug: str, version: int) -> None:
    logging.getLogger(__name__).error("cannot read the settings of %s, version %d", slug, version)


def list_elections(connection: Connection) -> list[Listing]:
    """Every election that can be read, the latest first: a damaged one must not stop the rest."""
    listings = []
    for row in connection.execute(_LISTINGS):
        try:
            listings.append(_listing(row))
        except ValueError:
            _warn_once(row.slug, row.version)
    return sorted(listings, key=lambda one: (one.setup.date, one.id), reverse=True)


def find_election(connection: Connection, slug: str) -> Listing | None:
    if not _SLUG.fullmatch(slug):
        return None
    row = connection.execute(_LISTINGS.where(elections.c.slug == slug)).first()
    return None if row is None else _listing(row)


def get_election(connection: Connection, slug: str) -> Listing:
    listing = find_election(connection, slug)
    if listing is None:
        known = ", ".join(connection.scalars(select(elections.c.slug))) or "none"
        raise InputError(f"There is no election {slug!r}. Stored elections: {known}.")
    return listing


def load_election(connection: Connection, listing: Listing) -> Election:
    rows = connection.execute(
        select(election_parts.c.name, election_parts.c.content).where(
            election_parts.c.election_id == listing.id, election_parts.c.name != _RESULTS
        )
    )
    return election_from(listing.slug, listing.setup, {name: unpack(part) for name, part in rows})


def save_election(
    connection: Connection,
    election: Election,
    visibility: Visibility | None = None,
    pace: Pace | None = None,
) -> Listing:
    """Store an election, or replace the one with its slug and keep that one's reports.

    Without `visibility`, a new election is a draft and an existing one stays as it is.
    """
    if not _SLUG.fullmatch(election.slug):
        raise InputError(
            f"{election.slug!r} cannot be an election's address: "
            "use up to 100 letters, digits, dots and hyphens."
        )
    given: dict[str, object] = {"setup": election.setup.model_dump(mode="json")}
    if visibility:
        given["visibility"] = visibility
    if pace:
        given["pace"] = pace.model_dump(mode="json")
    address_key = secrets.token_bytes(32)
    new = {"slug": election.slug, "visibility": Visibility.DRAFT, "version": 1, "revision": 1}
    keys = {"address_key": address_key, "signing_key": secrets.token_bytes(32)}
    changed = {
        "version": elections.c.version + 1,
        "revision": elections.c.revision + 1,
        "address_key": func.coalesce(elections.c.address_key, address_key),
    }
    election_id = connection.execute(
        upsert(connection, elections)
        .values(new | keys | given)
        .on_conflict_do_update(index_elements=["slug"], set_=given | changed)
        .returning(elections.c.id)
    ).scalar_one()
    for name, part in parts_of(election).items():
        _save_part(connection, election_id, name, part)
    connection.execute(
        upsert(connection, publications).values(election_id=election_id).on_conflict_do_nothing()
    )
    return get_election(connection, election.slug)


def _save_part(connection: Connection, election_id: int, name: str, part: object) -> None:
    insert = upsert(connection, election_parts).values(
        election_id=election_id, name=name, content=pack(part)
    )
    connection.execute(
        insert.on_conflict_do_update(
            index_elements=["election_id", "name"], set_={"content": insert.excluded.content}
        )
    )


def revise(connection: Connection, election_id: int, **columns: object) -> None:
    """Call for a refit, setting any of `paused`, `notice` and `visibility` on the way."""
    connection.execute(
        update(elections)
        .where(elections.c.id == election_id)
        .values(revision=elections.c.revision + 1, **columns)
    )


def save_results(
    connection: Connection, election_id: int, election: Election, results: Results
) -> None:
    """Results change the version but not the revision: they never cause a refit."""
    _save_part(connection, election_id, _RESULTS, results_part(election, results))
    connection.execute(
        update(elections)
        .where(elections.c.id == election_id)
        .values(version=elections.c.version + 1)
    )


def load_results(connection: Connection, election_id: int, election: Election) -> Results | None:
    content = connection.scalar(
        select(election_parts.c.content).where(
            election_parts.c.election_id == election_id, election_parts.c.name == _RESULTS
        )
    )
    return None if content is None else results_from(election, unpack(content))


def delete_rehearsal(connection: Connection, slug: str) -> None:
    """Only a rehearsal can be deleted."""
    connection.execute(
        delete(elections).where(
            elections.c.slug == slug, elections.c.visibility == Visibility.REHEARSAL
        )
    )
