"""How long each fault is felt, on PostgreSQL with reports arriving throughout."""

import os
import signal
import time
from collections.abc import Callable
from functools import partial

from benchmarks.city import BUSIEST_DAY, evening
from tests.faults.deployment import PATIENCE, Deployment
from tests.faults.voters import Voters
from tests.postgres import Postgres
from tests.service import wait_until


def timed(case: str, *steps: Callable[[], object]) -> None:
    began = time.perf_counter()
    for step in steps:
        step()
    print(f"| {case} | {time.perf_counter() - began:.3f} |", flush=True)


def measure(postgres: Postgres, deployment: Deployment) -> None:
    site = deployment.serve()
    deployment.published(site)
    voters = deployment.enter_context(Voters(deployment, site))

    def kill(job: str) -> None:
        os.kill(site.pid(job), signal.SIGKILL)

    def report_is_published() -> None:
        voters.send(4)  # more than were in hand when the fault came
        deployment.published(site, BUSIEST_DAY + len(voters.acknowledged))

    def is_stale() -> bool:
        return deployment.estimate(site)["stale"]

    report_is_published()
    timed("Web process killed: a new report is published", lambda: kill("web"), report_is_published)
    timed("Worker killed: a new report is published", lambda: kill("worker"), report_is_published)

    postgres.stop()
    timed("PostgreSQL crashed: a reader gets the estimate", lambda: deployment.estimate(site))
    timed(
        "PostgreSQL started again: a new report is published", postgres.start, report_is_published
    )
    deployment.database.close()

    with postgres.frozen():
        timed("PostgreSQL frozen: a voter is told to try again", voters.turned_away)
        timed("From then: the estimate is marked stale", partial(wait_until, is_stale, PATIENCE))
        timed("PostgreSQL frozen: a reader gets the estimate", lambda: deployment.estimate(site))
    timed("PostgreSQL thawed: a new report is published", report_is_published)

    standby = deployment.worker()
    standby.pid("worker")
    freeze = partial(os.kill, site.pid("worker"), signal.SIGSTOP)
    timed("Worker frozen: a second one publishes a new report", freeze, report_is_published)
    voters.audit(site)
    print(f"{len(voters.acknowledged):,} reports acknowledged; none lost or counted twice.")


def main() -> None:
    election, before, _, minute = evening(BUSIEST_DAY, 0)
    print("| From the fault until | Seconds |\n|---|---|")
    with Postgres() as postgres, Deployment(postgres.new_database()) as deployment:
        measure(postgres, deployment.open(election, before, minute))


if __name__ == "__main__":
    main()
