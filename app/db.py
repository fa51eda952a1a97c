"""Connections to PostgreSQL or SQLite, and migrating either."""

import sqlite3
from contextlib import AbstractContextManager
from importlib.resources import files

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url, text
from sqlalchemy.dialects import postgresql, sqlite

from app.errors import InputError

# The database is away, stuck or full: the same request may work later.
Unavailable = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, TimeoutError)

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

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction, committed on leaving. Never open one inside another."""
        return self._writer.begin()

    def migrate(self) -> None:
        """Bring the schema up to date. Of processes starting together, one does the work."""
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
        with self.write() as connection:
            if connection.dialect.name == "postgresql":
                connection.execute(text("SET LOCAL statement_timeout = 0"))
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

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


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that has on_conflict_do_nothing and on_conflict_do_update."""
    return (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(table)


def _postgresql(url: URL) -> Engine:
    return create_engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=8,
        max_overflow=4,
        pool_timeout=_WAIT_SECONDS,
        hide_parameters=True,  # errors are logged, and parameters hold reports
        connect_args={
            "connect_timeout": 3,
            "options": "-c statement_timeout=30s -c idle_in_transaction_session_timeout=60s",
        },
    )


def _sqlite(url: URL, writes: bool) -> Engine:
    # Writers queue for one connection, because in SQLite's own lock they starve each other.
    engine = create_engine(
        url,
        pool_size=1 if writes else 8,
        max_overflow=0 if writes else 8,
        pool_timeout=_WAIT_SECONDS,
        hide_parameters=True,
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine
