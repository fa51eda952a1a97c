import stat
from contextlib import closing

import pytest
from sqlalchemy import Connection, select

from app.backup import back_up, restore_into
from app.db import open_database
from app.elections.store import revise
from app.errors import InputError
from app.estimates.store import load_inspection
from app.tables import metadata
from tests.organizer import Console
from tests.service import Service

REPORT = {"ward": 2, "precinct": 3, "time": "09:00", "number": 57}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "noon.backup"


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'empty.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def empty(tmp_path):
    with closing(open_database(f"sqlite:///{tmp_path / 'empty.db'}")) as database:
        yield database


def contents(database):
    with database.read() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
            if name != "workers"
        }


def refitted(service):
    with service.database.write() as connection:
        revise(connection, service.listing.id)
    service.set_time("12:01")
    service.refit()
    with service.database.read() as connection:
        return load_inspection(connection, service.listing.id).document


def test_a_backup_restores_every_row_and_the_same_estimate_on_either_database(
    service, town, file, empty_url
):
    service.open(town.election, reports=town.reports).post(key="a key", **REPORT)
    Console(service).post(f"/console/e/{service.slug}/reports/3/decision", decision="excluded")
    service.refit()
    counts = back_up(service.database, file)
    assert counts == (1, len(service.stored()))
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    with Service(empty_url) as restored:
        restored.election, restored.slug = service.election, service.slug
        restored.listing, restored.now = service.listing, service.now
        assert restore_into(restored.database, file) == counts
        assert contents(restored.database) == contents(service.database)
        assert restored.estimate() == service.estimate()
        assert restored.estimate()["reports"]["excluded"] == 1
        assert refitted(restored) == refitted(service)
        assert restored.post(key="a key", **REPORT).status_code == 200
        assert restored.post(**REPORT | {"number": 58}).status_code == 201


def test_a_backup_is_of_one_moment(service, town, file, empty, monkeypatch):
    service.open(town.election, reports=town.reports[:20])
    before, execute = contents(service.database), Connection.execute

    def interrupted(connection, statement, *rest):
        if str(statement).startswith("DELETE FROM reports"):
            assert service.post(**REPORT).status_code == 201
        return execute(connection, statement, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "execute", interrupted)
        back_up(service.database, file)
    restore_into(empty, file)
    assert len(service.stored()) == 21
    assert contents(empty) == before


def test_nothing_is_ever_overwritten(site, town, file):
    site.open(town.election, reports=town.reports[:20])
    back_up(site.database, file)
    site.post(**REPORT)
    saved = file.read_bytes()
    with pytest.raises(InputError, match="exists already"):
        back_up(site.database, file)
    with pytest.raises(InputError, match="is not empty"):
        restore_into(site.database, file)
    assert (file.read_bytes(), len(site.stored())) == (saved, 21)


def test_backing_up_the_wrong_database_or_to_the_wrong_place_says_so(empty, file):
    with pytest.raises(InputError, match="nothing to back up"):
        back_up(empty, file)
    with pytest.raises(InputError, match="Cannot write"):
        back_up(empty, file / "in no folder")
    assert not file.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"ward,precinct\n",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-9],
    ],
    ids=["another file", "cut in half", "cut short"],
)
def test_a_damaged_backup_is_refused_by_name_and_nothing_is_restored(
    site, town, file, empty, damage
):
    site.open(town.election, reports=town.reports)
    back_up(site.database, file)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=str(file)):
        restore_into(empty, file)
    assert not any(contents(empty).values())
