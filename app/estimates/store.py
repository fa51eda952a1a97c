"""Published estimates in the database."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, insert, select, text, update

from app.db import upsert
from app.elections.store import Listing
from app.estimates.archive import (
    Inspection,
    Snapshot,
    pack_snapshot,
    unpack_inspection,
    unpack_snapshot,
)
from app.estimates.document import Headline, PublicDocument
from app.packing import unpack
from app.reports.flood import Flood
from app.tables import elections, headlines, publications, snapshots

SNAPSHOT_MINUTES = 30
_FINAL_SLOT = 9999  # the latest estimate since closing, after every half hour's


@dataclass(frozen=True)
class FitState:
    """An election's publication, without its documents."""

    election_id: int
    worker: str | None
    version: int
    inputs: str | None
    fitted_at: dt.datetime | None
    fit_seconds: float | None
    error: str | None  # the last one, which may be long past: see `failing`
    error_at: dt.datetime | None
    batch_reports: int
    batch_at: dt.datetime | None
    flood: Flood | None

    @property
    def failing(self) -> bool:
        return self.error_at is not None and (not self.fitted_at or self.error_at > self.fitted_at)


def load_fit_states(connection: Connection) -> dict[int, FitState]:
    rows = connection.execute(select(*publications.c[tuple(FitState.__annotations__)]))
    return {row.election_id: FitState(**row._asdict()) for row in rows}


def load_public(connection: Connection, election_id: int) -> PublicDocument | None:
    content = connection.scalar(
        select(publications.c.public).where(publications.c.election_id == election_id)
    )
    document: PublicDocument | None = content and unpack(content)
    return document


def load_inspection(connection: Connection, election_id: int) -> Inspection | None:
    content = connection.scalar(
        select(publications.c.private).where(publications.c.election_id == election_id)
    )
    return None if content is None else unpack_inspection(content)


def load_headlines(
    connection: Connection, election_id: int, after: int = 0
) -> list[tuple[int, Headline]]:
    """Headlines with their ids, oldest first. One worker writes them, so ids commit in order."""
    rows = connection.execute(
        select(headlines.c.id, headlines.c.headline)
        .where(headlines.c.election_id == election_id, headlines.c.id > after)
        .order_by(headlines.c.id)
    )
    return [(row.id, row.headline) for row in rows]


def load_snapshots(
    connection: Connection, election_id: int, minutes: Collection[int] | None = None
) -> list[Snapshot]:
    """The first estimate published in each half hour, then the last one since closing.

    With `minutes`, only the half hours that hold them, and that last one.
    """
    kept = select(snapshots.c.estimate).where(snapshots.c.election_id == election_id)
    if minutes is not None:
        slots = [minute // SNAPSHOT_MINUTES for minute in minutes]
        kept = kept.where(snapshots.c.slot.in_([*slots, _FINAL_SLOT]))
    contents = connection.scalars(kept.order_by(snapshots.c.slot))
    return [unpack_snapshot(content) for content in contents]


def lock_election(connection: Connection, election_id: int) -> bool:
    """Wait for any organizer's act in hand and keep out the next. Says whether it is paused."""
    if connection.dialect.name == "postgresql":
        # A worker that froze holding the lock would keep out the one that takes over.
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = '4s'"))
    paused = select(elections.c.paused).where(elections.c.id == election_id)
    return bool(connection.scalar(paused.with_for_update(key_share=True)))


def replace_publication(connection: Connection, state: FitState, **columns: object) -> bool:
    """Replace the publication that `state` describes, unless another worker has taken it over."""
    replaced = connection.execute(
        update(publications)
        .where(publications.c.election_id == state.election_id)
        .where(publications.c.worker == state.worker, publications.c.version == state.version)
        .values(version=state.version + 1, **columns)
    )
    return replaced.rowcount == 1


def add_headline(connection: Connection, election_id: int, headline: Headline) -> None:
    connection.execute(insert(headlines).values(election_id=election_id, headline=headline))


def keep_snapshot(
    connection: Connection, listing: Listing, snapshot: Snapshot, minute: int
) -> None:
    """Once the results are known, nothing an organizer does can change what is scored."""
    election_id, closed = listing.id, minute == listing.setup.closes
    slot = _FINAL_SLOT if closed else minute // SNAPSHOT_MINUTES
    kept = select(snapshots.c.slot).filter_by(election_id=election_id, slot=slot)
    if (closed and not listing.has_results) or connection.scalar(kept) is None:
        new = upsert(connection, snapshots).values(
            election_id=election_id, slot=slot, estimate=pack_snapshot(snapshot)
        )
        connection.execute(
            new.on_conflict_do_update(
                index_elements=["election_id", "slot"], set_={"estimate": new.excluded.estimate}
            )
        )


def forget_flood(connection: Connection, election_id: int) -> None:
    connection.execute(
        update(publications).where(publications.c.election_id == election_id).values(flood=None)
    )


def record_error(connection: Connection, election_id: int, error: str, at: dt.datetime) -> None:
    connection.execute(
        update(publications)
        .where(publications.c.election_id == election_id)
        .values(error=error, error_at=at)
    )
