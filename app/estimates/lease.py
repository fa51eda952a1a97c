"""Which worker fits which election.

A worker keeps an election for as long as its heartbeat lasts. That works alike on both databases,
and frees the election of a worker that is frozen as well as of one that is dead. Safety does not
rest on it: a publication is replaced only by the worker, and from the version, that it names.
"""

import datetime as dt

from sqlalchemy import Connection, delete, func, or_, select, update

from app.db import upsert
from app.tables import publications, workers

HEARTBEAT_SECONDS = 1
LEASE = dt.timedelta(seconds=5)


def beat(connection: Connection, worker: str, now: dt.datetime) -> None:
    connection.execute(
        upsert(connection, workers)
        .values(name=worker, seen_at=now)
        .on_conflict_do_update(index_elements=["name"], set_={"seen_at": now})
    )


def retire(connection: Connection, worker: str) -> None:
    connection.execute(delete(workers).where(workers.c.name == worker))


def living_workers(connection: Connection, now: dt.datetime) -> set[str]:
    return set(connection.scalars(select(workers.c.name).where(workers.c.seen_at > now - LEASE)))


def last_heartbeat(connection: Connection) -> dt.datetime | None:
    seen_at: dt.datetime | None = connection.scalar(select(func.max(workers.c.seen_at)))
    return seen_at


def claim(connection: Connection, election_id: int, worker: str, now: dt.datetime) -> bool:
    """Take an election that no living worker has."""
    living = select(workers.c.name).where(workers.c.seen_at > now - LEASE)
    claimed = connection.execute(
        update(publications)
        .where(publications.c.election_id == election_id)
        .where(or_(publications.c.worker.is_(None), publications.c.worker.not_in(living)))
        .values(worker=worker)
    )
    return claimed.rowcount == 1
