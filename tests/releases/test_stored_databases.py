"""Today's code opens the database of every release, and its backups."""

import gzip
import re
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, func, select, text

from app.backup import restore_into
from app.db import Database, open_database
from app.elections.store import get_election, load_election
from tests.organizer import NAME, PASSWORD, Console
from tests.releases.store import REPORT
from tests.service import Service

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("*.backup"))


def as_its_release_left_it(backup, url, folder):
    """Copy the rows into the schema of their own day, leaving the migrating to the site."""
    (folder / "old.db").write_bytes(gzip.decompress(backup.read_bytes()))
    old, config = create_engine(f"sqlite:///{folder}/old.db"), Config()
    with old.connect() as source, closing(Database(url)) as new, new.write() as target:
        config.set_main_option("script_location", "migrations:")
        config.attributes["connection"] = target
        command.upgrade(config, source.scalar(text("SELECT version_num FROM alembic_version")))
        schema = MetaData()
        schema.reflect(source, only=lambda name, _: name != "alembic_version")
        for table in schema.sorted_tables:
            for row in source.execute(select(table)).mappings():
                target.execute(table.insert(), {k: v for k, v in row.items() if v is not None})
            if target.dialect.name == "postgresql" and "id" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                target.execute(select(func.setval(sequence, func.max(table.c.id))))
    old.dispose()


def restored(backup, url, _):
    with closing(open_database(url)) as database:
        restore_into(database, backup)


def test_this_release_has_a_stored_database():
    assert HERE / f"{version('live-turnout')}.backup" in RELEASES


@pytest.mark.parametrize("backup", RELEASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("load", [as_its_release_left_it, restored])
def test_a_stored_election_still_works(database_url, tmp_path, backup, load):
    load(backup, database_url, tmp_path)
    with Service(database_url) as site:
        with site.database.read() as connection:
            site.listing = get_election(connection, "simulated-city")
            site.election, site.slug = load_election(connection, site.listing), site.listing.slug
        site.set_time("23:30")
        before = site.estimate()["reports"]
        assert (before["received"], before["excluded"]) == (len(site.stored()), 1)
        console, home = Console(site), f"/e/{site.slug}"
        for path in (home, f"{home}/wards/01", f"{home}/scorecard.csv", f"/console{home}"):
            assert console.get(path).status_code == 200
        assert "The library" in console.get(f"/console{home}/volunteers").text
        assert site.client.post("/sign-in", data={"name": NAME, "password": PASSWORD}).is_redirect

        assert site.post(key="a key", **REPORT).status_code == 200
        assert site.post(**REPORT | {"number": 58}).status_code == 201
        console.post(
            re.search(r'action="([^"]+/undo)"', console.get(f"/console{home}/log").text)[1]
        )
        site.refit()
        after = site.estimate()["reports"]
        assert (after["counted"], after["excluded"]) == (before["counted"] + 2, 0)
