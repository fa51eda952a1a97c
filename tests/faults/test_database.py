import resource
from contextlib import contextmanager

import psycopg
import pytest

from tests.faults.deployment import PATIENCE
from tests.postgres import Postgres
from tests.service import wait_until
from tests.voter import fields_in

TYPED = {"ward": "2", "precinct": "3", "time": "11:41", "number": "173", "key": "k", "asked": "1"}

# At commit, which is the last moment that a full disk can strike.
FAIL_EVERY_WRITE = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF EXISTS (SELECT FROM full_disk) THEN
        RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full';
    END IF;
    RETURN NULL;
END $$;
CREATE TABLE full_disk AS SELECT 1;
"""
FAIL_IN = """
CREATE CONSTRAINT TRIGGER no_space AFTER INSERT OR UPDATE ON {} INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION no_space()
"""


@pytest.fixture
def own_postgres(postgres):
    """One that syncs to disk, and that no other test is using."""
    with Postgres() as server:
        yield server


@contextmanager
def crashed(postgres):
    postgres.stop()
    yield
    postgres.start()


@contextmanager
def full_postgresql_disk(deployment, _):
    with psycopg.connect(deployment.database_url, autocommit=True) as connection:
        connection.execute(FAIL_EVERY_WRITE)
        for table in ("reports", "publications", "workers"):
            connection.execute(FAIL_IN.format(table))
        yield
        connection.execute("DELETE FROM full_disk")


@contextmanager
def full_sqlite_disk(_, site):
    """The kernel refuses these processes every write to a file, their log included."""
    pids, usual = [site.pid("web"), site.pid("worker")], resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


def send_form(deployment, site, fields):
    return deployment.client.post(f"{site.url}/e/{deployment.election.slug}/report", data=fields)


def kept_for_another_try(deployment, site):
    response = send_form(deployment, site, TYPED)
    assert response.status_code == 503
    assert "Try again" in response.text
    assert fields_in(response).items() >= TYPED.items()
    return fields_in(response)


def send_again(deployment, site, fields):
    wait_until(lambda: send_form(deployment, site, fields).is_success, PATIENCE)
    assert [one.report.number for one in deployment.stored() if one.channel == "form"] == [173]


@pytest.mark.parametrize("fault", [crashed, Postgres.frozen])
def test_with_the_database_away_readers_are_served_and_voters_try_again(
    own_postgres, go_live, fault
):
    deployment, site, voters = go_live(own_postgres.new_database())
    home = f"/e/{deployment.election.slug}"

    def status(path):
        return deployment.client.get(site.url + path).status_code

    with fault(own_postgres):
        voters.turned_away()
        fields = kept_for_another_try(deployment, site)
        wait_until(lambda: deployment.estimate(site)["stale"], PATIENCE)
        assert deployment.estimate(site)["total"]
        for page in ("", "/wards/03", "/report", "/widget", "/feed.atom"):
            assert status(home + page) == 200
        assert (status("/healthz"), status("/readyz")) == (200, 503)

    deployment.database.close()  # the test's own connections
    send_again(deployment, site, fields)
    voters.audit(site)
    assert status("/readyz") == 200
    assert not site.events("process died")


@pytest.mark.parametrize(
    ("url", "fault"),
    [("postgresql_url", full_postgresql_disk), ("sqlite_url", full_sqlite_disk)],
    ids=["postgresql", "sqlite"],
)
def test_with_the_disk_full_nothing_is_acknowledged_and_nothing_is_lost(
    request, go_live, url, fault
):
    if fault is full_sqlite_disk and not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process's files")
    deployment, site, voters = go_live(request.getfixturevalue(url))
    with fault(deployment, site):
        voters.turned_away()
        fields = kept_for_another_try(deployment, site)
        assert deployment.estimate(site)["total"]
    send_again(deployment, site, fields)
    voters.audit(site)
    assert not site.events("process died")
