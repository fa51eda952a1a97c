"""A backup is the whole database as a gzipped SQLite file, whichever kind it came from.

SQLite would read a damaged file without a word, and gzip's checksum does not.
"""

import gzip
import os
import shutil
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, delete, exc, func, insert, select

from app.db import Database, open_database
from app.errors import InputError
from app.tables import elections, metadata, organizers, reports, workers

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
            _compressed(draft).rename(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from None
    except exc.DatabaseError as error:
        raise InputError(f"Cannot back up {database.url}: {error.orig}") from None
    return counts


def restore_into(database: Database, path: Path) -> tuple[int, int]:
    """Fill an empty database from a backup of this release or an earlier one, or change nothing."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with closing(_open_file(_expanded(path, Path(folder, path.name)))) as backup:
                return _fill(database, backup, path)
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise InputError(f"{path} is damaged, or was not made by turnout backup.") from None
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}") from None
        except exc.DatabaseError as error:
            raise InputError(f"Cannot restore {path}: {error.orig}") from None


def _compressed(source: Path) -> Path:
    target = source.with_suffix(".gz")
    target.touch(0o600)
    with source.open("rb") as plain, target.open("wb") as file:
        with gzip.open(file, "wb", compresslevel=1) as packed:
            shutil.copyfileobj(plain, packed)
        file.flush()
        os.fsync(file)
    return target


def _expanded(source: Path, target: Path) -> Path:
    with gzip.open(source) as packed, target.open("wb") as plain:
        if not packed.peek(len(_SQLITE_SIGNATURE)).startswith(_SQLITE_SIGNATURE):
            raise gzip.BadGzipFile
        shutil.copyfileobj(packed, plain)
    return target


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
        if table is workers:
            continue  # or the restored site would wait for the old one's leases to end
        target.execute(delete(table))  # invitations and the like, if a site is running on it
        rows = source.execute(select(table).execution_options(yield_per=_BATCH_ROWS))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
        if target.dialect.name == "postgresql" and "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            target.execute(select(func.setval(sequence, func.max(table.c.id))))
    counts = (select(func.count(table.c.id)).scalar_subquery() for table in (elections, reports))
    election_count, report_count = target.execute(select(*counts)).one()
    return election_count, report_count
