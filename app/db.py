"""Connections to PostgreSQL or SQLite, and migrating either."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from importlib.resources import files
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url, text
from sqlalchemy.dialects import postgresql, sqlite

from app.errors import InputError

# The database is away, stuck, full or read-only: the same request may work later.
Unavailable = (
    exc.OperationalError,
    exc.InterfaceError,
    exc.InternalError,
    exc.TimeoutError,
    TimeoutError,
)

Insert = postgresql.Insert | sqlite.Insert
INSERTS: dict[str, Callable[[Table], Insert]] = {
    "postgresql": postgresql.insert,
    "sqlite": sqlite.insert,
}

_MIGRATION_LOCK = 0x7475726E
_WAIT_SECONDS = 10


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url.replace("postgres://", "postgresql://", 1))
        except (exc.ArgumentError, ValueError):
            raise InputError("TURNOUT_DATABASE_URL: not a database URL") from None
        backend = self.url.get_backend_name()
        if backend == "postgresql":
            self._reader = self._writer = _postgresql(self.url)
        elif backend == "sqlite" and self.url.database not in (None, "", ":memory:"):
            self._reader, self._writer = _sqlite(self.url, False), _sqlite(self.url, True)
        else:
            raise InputError("TURNOUT_DATABASE_URL: use postgresql://... or sqlite:///FILE")

    def read(self) -> Connection:
        return self._reader.connect()

    def snapshot(self) -> Connection:
        """A connection that sees the database as of its first query, as SQLite's always do."""
        if self._reader.dialect.name == "sqlite":
            return self.read()
        return self.read().execution_options(isolation_level="REPEATABLE READ")

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction, committed on leaving. Never open one inside another."""
        return self._writer.begin()

    def migrate(self) -> None:
        """Bring the schema up to date. Of processes starting together, one does the work."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
        engine = self._writer
        if engine.dialect.name == "sqlite":
            # To alter a table SQLite drops it, which would delete every row that refers to it.
            engine = _sqlite(self.url, writes=True, foreign_keys=False)
        with engine.begin() as connection:
            if engine.dialect.name == "postgresql":
                connection.execute(text("SET LOCAL statement_timeout = 0"))
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise InputError(
                    f"{self.url} was made by a newer release. Upgrade first."
                ) from None
        engine.dispose()

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()


def open_database(url: str) -> Database:
    """A migrated database, or an InputError saying why there is none."""
    database = Database(url)
    try:
        database.migrate()
    except exc.DatabaseError as error:
        raise InputError(f"Cannot open the database {database.url}: {error.orig}") from None
    return database


def upsert(connection: Connection, table: Table) -> Insert:
    """An insert that has on_conflict_do_nothing and on_conflict_do_update."""
    return INSERTS[connection.dialect.name](table)


def _postgresql(url: URL) -> Engine:
    timeouts = "-c statement_timeout=30s -c idle_in_transaction_session_timeout=60s"
    return create_engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=8,
        max_overflow=4,
        pool_timeout=_WAIT_SECONDS,
        hide_parameters=True,  # errors are logged, and parameters hold reports
        connect_args={
            "connect_timeout": 3,
            "options": f"{timeouts} {url.query.get('options', '')}",
            # A server that vanishes from the network is given up on in ten seconds.
            "keepalives_idle": 4,
            "keepalives_interval": 2,
            "keepalives_count": 3,
            "tcp_user_timeout": 10_000,
        },
    )


def _sqlite(url: URL, writes: bool, foreign_keys: bool = True) -> Engine:
    # Writers queue for one connection, because in SQLite's own lock they starve each other.
    engine = create_engine(
        url,
        pool_size=1 if writes else 8,
        max_overflow=0 if writes else 8,
        pool_timeout=_WAIT_SECONDS,
        hide_parameters=True,
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "do_connect")
    def create_privately(*_: object) -> None:
        with suppress(OSError):  # it exists, or SQLite will say why it cannot
            Path(str(url.database)).touch(0o600, exist_ok=False)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        _use_write_ahead_log(connection)
        for pragma in ("synchronous=FULL", f"foreign_keys={foreign_keys:d}", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait its turn for this, and processes starting together all ask at once."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
