"""The database schema. A change here needs a migration."""

import datetime as dt

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[dt.datetime]):
    """An aware time, stored as UTC because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(
        self, value: dt.datetime | None, dialect: Dialect
    ) -> dt.datetime | None:
        return value and value.replace(tzinfo=dt.UTC)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _belongs_to(table: str, *, primary_key: bool = False) -> Column[int]:
    key = ForeignKey(f"{table}s.id", ondelete="CASCADE")
    return Column(f"{table}_id", Integer, key, nullable=False, primary_key=primary_key)


elections = Table(
    "elections",
    metadata,
    _id(),
    Column("slug", Text, nullable=False, unique=True),
    Column("visibility", Text, nullable=False),
    Column("setup", JSON, nullable=False),
    Column("version", Integer, nullable=False),  # counts changes to the settings and parts
    Column("revision", Integer, nullable=False),  # counts changes that call for a refit
    Column("paused", Boolean, nullable=False, default=False),
    Column("notice", Text, nullable=False, default=""),
    Column("pace", JSON(none_as_null=True)),
    Column("address_key", LargeBinary),  # erased, with the hashes it made, after a week
    Column("signing_key", LargeBinary, nullable=False),  # for voters' private links
    sqlite_autoincrement=True,  # caches know an election by its id, so none is used twice
)

election_parts = Table(
    "election_parts",
    metadata,
    _belongs_to("election", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),  # gzipped JSON
)

reports = Table(
    "reports",
    metadata,
    _id(),
    _belongs_to("election"),
    Column("precinct", Text, nullable=False),
    Column("ward", Text, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("number", BigInteger, nullable=False),
    Column("arrived_at", Moment, nullable=False),
    Column("channel", Text, nullable=False),
    Column("source", Text),
    Column("repeat_key", Text),
    Column("retry_key", Text),
    Column("doubt", Text),
    Column("held", Boolean, nullable=False, default=False),  # the worker's, unless there is a...
    Column("decision", Text),  # ...Standing given by a person
    Column("last_act_id", Integer),
    UniqueConstraint("election_id", "repeat_key"),
    UniqueConstraint("election_id", "retry_key"),
    # Or SQLite would find an election's rows by one of those hashes, in random order.
    Index(None, "election_id", "id"),
)

acts = Table(
    "acts",
    metadata,
    _id(),
    _belongs_to("election"),
    Column("at", Moment, nullable=False),
    Column("who", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("subject", Text, nullable=False),  # what was acted on, in words
    Column("reports", Integer, nullable=False, default=0),
    Column("before", JSON(none_as_null=True)),  # what undoes an act on the election itself
    Column("undone", Boolean, nullable=False, default=False),
    Index(None, "election_id"),
)

# Each report as it was before an act.
act_changes = Table(
    "act_changes",
    metadata,
    _belongs_to("act", primary_key=True),
    _belongs_to("report", primary_key=True),
    Column("precinct", Text, nullable=False),
    Column("ward", Text, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("number", BigInteger, nullable=False),
    Column("doubt", Text),
    Column("decision", Text),
    Column("last_act_id", Integer),
    Index(None, "report_id"),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
)

publications = Table(
    "publications",
    metadata,
    _belongs_to("election", primary_key=True),
    Column("worker", Text),
    Column("version", Integer, nullable=False, default=0),
    Column("inputs", Text),  # what the last good fit saw
    Column("fitted_at", Moment),
    Column("fit_seconds", Float),
    Column("error", Text),
    Column("error_at", Moment),
    Column("batch_reports", Integer, nullable=False, default=0),
    Column("batch_at", Moment),
    Column("flood", JSON(none_as_null=True)),
    Column("public", LargeBinary),
    Column("private", LargeBinary),
)

headlines = Table(
    "headlines",
    metadata,
    _id(),
    _belongs_to("election"),
    Column("headline", JSON, nullable=False),
    Index(None, "election_id", "id"),
)

snapshots = Table(
    "snapshots",
    metadata,
    _belongs_to("election", primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("estimate", LargeBinary, nullable=False),
)

organizers = Table(
    "organizers",
    metadata,
    _id(),
    Column("name", Text, nullable=False),
    Column("folded_name", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    _belongs_to("organizer"),
    Column("expires_at", Moment, nullable=False),
)

# Links that create the first organizer.
invitations = Table(
    "invitations",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)

password_guesses = Table(
    "password_guesses",
    metadata,
    Column("guesser", Text, primary_key=True),
    Column("guesses", Integer, nullable=False),
    Column("last_at", Moment, nullable=False),
)

volunteer_links = Table(
    "volunteer_links",
    metadata,
    _id(),
    _belongs_to("election"),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("revoked", Boolean, nullable=False, default=False),
    UniqueConstraint("election_id", "name"),
)

# A file between its upload and the organizer's confirming how it is read.
uploads = Table(
    "uploads",
    metadata,
    Column("token", Text, primary_key=True),
    _belongs_to("election"),
    Column("name", Text, nullable=False),
    Column("uploaded_at", Moment, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
