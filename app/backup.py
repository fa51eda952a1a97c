"""A backup is the whole database as one SQLite file, whichever kind it came from or goes to."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, delete, exc, func, insert, select

from app.db import Database, open_database
from app.errors import InputError
from app.tables import elections, metadata, organizers, reports

_SQLITE_SIGNATURE = b"SQLite format 3\0"
_BATCH_ROWS = 200


def back_up(database: Database, path: Path) -> tuple[int, int]:
    """Copy the database as of one moment, while it is in use. Counts its elections and reports."""
    if path.exists():
        raise InputError(f"{path} exists already. Give the backup a new name.")
    try:
        # Beside its final place, where it appears only once it is whole.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "backup")
            with closing(_open_file(draft)) as backup, database.snapshot() as source:
                if _is_empty(source):
                    raise InputError(f"There is nothing to back up in {database.url}.")
                with backup.write() as target:
                    counts = _copy(source, target)
            draft.rename(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from None
    except exc.DatabaseError as error:
        raise InputError(f"Cannot back up {database.url}: {error.orig}") from None
    return counts


def restore_into(database: Database, path: Path) -> tuple[int, int]:
    """Fill an empty database from a backup of this release or an earlier one, or change nothing."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with path.open("rb") as file:
                if file.read(len(_SQLITE_SIGNATURE)) != _SQLITE_SIGNATURE:
                    raise InputError(f"{path} is not a backup made by turnout backup.")
            # Opening migrates, and the backup itself must stay as it is.
            with closing(_open_file(shutil.copyfile(path, Path(folder, path.name)))) as backup:
                return _fill(database, backup, path)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}") from None
        except exc.DatabaseError as error:
            raise InputError(f"Cannot restore {path}: {error.orig}") from None


def _fill(database: Database, backup: Database, path: Path) -> tuple[int, int]:
    with backup.read() as source, database.write() as target:
        if _is_empty(source):
            raise InputError(f"{path} holds no elections and no organizers.")
        if not _is_empty(target):
            raise InputError(f"{database.url} is not empty. Restore into a new database.")
        return _copy(source, target)


def _open_file(path: Path) -> Database:
    return open_database(URL.create("sqlite", database=str(path)).render_as_string())


def _is_empty(connection: Connection) -> bool:
    return not any(connection.scalar(select(table.c.id)) for table in (elections, organizers))


def _copy(source: Connection, target: Connection) -> tuple[int, int]:
    for table in metadata.sorted_tables:
        target.execute(delete(table))  # heartbeats and the like, if a site is running on it
        rows = source.execute(select(table).execution_options(yield_per=_BATCH_ROWS))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
        if target.dialect.name == "postgresql" and "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            target.execute(select(func.setval(sequence, func.max(table.c.id))))
    counts = (select(func.count(table.c.id)).scalar_subquery() for table in (elections, reports))
    election_count, report_count = target.execute(select(*counts)).one()
    return election_count, report_count
