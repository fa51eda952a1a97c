import datetime as dt
import os
import signal
from dataclasses import replace

import psycopg
from sqlalchemy import update

from app.clock import system_clock
from app.tables import election_parts
from tests.faults.deployment import PATIENCE
from tests.faults.voters import Voters
from tests.service import wait_until

WAITING = """
SELECT count(*) FROM pg_stat_activity
WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


def start_together(deployment):
    """Two sites and two workers, held back until all four are trying to migrate."""
    url = deployment.database_url
    with psycopg.connect(url) as gate, psycopg.connect(url, autocommit=True) as watcher:
        watcher.execute(f"ALTER DATABASE {watcher.info.dbname} SET log_statement = 'ddl'")
        gate.execute("CREATE TABLE alembic_version ()")
        sites = [deployment.serve("--no-worker") for _ in range(2)]
        workers = [deployment.worker() for _ in range(2)]
        wait_until(lambda: watcher.execute(WAITING).fetchone() == (4,), PATIENCE)
        gate.rollback()
    for programs, job in ((sites, "web"), (workers, "worker")):
        for program in programs:
            program.pid(job)
    return sites, workers


def seconds_to_take_over(deployment, fault, successor):
    name = successor.events("worker started")[-1]["worker"]
    began = system_clock()
    fault()
    wait_until(lambda: deployment.fit_state().worker == name, PATIENCE)
    taken = dt.datetime.fromisoformat(successor.events("election taken")[-1]["time"])
    return (taken - began).total_seconds()


def test_replicas_migrate_once_share_the_work_and_stand_in_for_each_other(
    deploy, postgres, postgresql_url, town
):
    def migrations():
        return (postgres.folder / "log").read_text().count("CREATE TABLE reports")

    deployment, before = deploy(postgresql_url), migrations()
    sites, workers = start_together(deployment)
    assert migrations() == before + 1

    deployment.open(town.election, town.reports)
    for site in sites:
        deployment.published(site)
    voters = deployment.enter_context(Voters(deployment, *sites))
    voters.send(20)
    fitting = deployment.fit_state().worker
    first, second = sorted(workers, key=lambda worker: fitting not in worker.log())
    assert not second.events("refitted")

    # A frozen worker is the harder case: it comes back, believing that the election is its own.
    frozen = first.pid("worker")
    assert seconds_to_take_over(deployment, lambda: os.kill(frozen, signal.SIGSTOP), second) < 10
    os.kill(frozen, signal.SIGCONT)
    voters.send(20)
    assert deployment.fit_state().worker != fitting

    sites[0].kill()
    assert seconds_to_take_over(deployment, second.kill, first) < 10
    voters.audit(sites[1])


def test_one_elections_bad_data_never_stops_another(deploy, postgresql_url, town):
    deployment = deploy(postgresql_url).open(replace(town.election, slug="damaged"), town.reports)
    with deployment.database.write() as connection:
        connection.execute(update(election_parts).values(content=b"not gzip"))
    site = deployment.open(town.election, town.reports).serve()
    deployment.published(site)
    deployment.enter_context(Voters(deployment, site)).audit(site)
    assert {event["election"] for event in site.events("fit failed")} == {"damaged"}
