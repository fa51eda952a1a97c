import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from app.db import Database, open_database
from app.errors import InputError
from app.tables import metadata
from tests.postgres import free_port


def test_the_migrations_make_exactly_the_tables(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_connections_racing_to_a_new_sqlite_file_all_get_in(sqlite_url):
    def write(_):
        with closing(Database(sqlite_url)) as database, database.write() as connection:
            return connection.scalar(text("PRAGMA journal_mode"))

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write, range(8))) == {"wal"}


def test_a_sqlite_file_is_for_its_owner_alone(sqlite_url, tmp_path):
    open_database(sqlite_url).close()
    assert stat.S_IMODE((tmp_path / "turnout.db").stat().st_mode) == 0o600


def test_a_newer_releases_database_is_refused(database, database_url):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer release"):
        open_database(database_url)


@pytest.mark.parametrize("url", ["nonsense", "mysql://127.0.0.1/turnout", "sqlite://"])
def test_an_unusable_url_names_the_setting(url):
    with pytest.raises(InputError, match="TURNOUT_DATABASE_URL"):
        open_database(url)


def test_an_unreachable_database_is_named_without_its_password():
    with pytest.raises(InputError, match="Cannot open the database") as caught:
        open_database(f"postgresql://turnout:a-secret@127.0.0.1:{free_port()}/turnout")
    assert "a-secret" not in str(caught.value)
