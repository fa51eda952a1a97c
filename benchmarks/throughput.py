"""Requests a second from one web process, in turns with a bare FastAPI route."""

import itertools
import re
import shutil
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.city import BUSIEST_DAY, evening
from tests.faults.deployment import Deployment
from tests.postgres import Postgres, free_port
from tests.service import wait_until

ROUNDS, SECONDS, CONNECTIONS = 3, 2, 32
# Every request is a new report, from an address that has sent no other in its round.
NEW_REPORTS = """
local sent, round = 0, 0
function init(arguments) round = tonumber(arguments[1]) end
function request()
  sent = sent + 1
  local address = string.format("2001:db8:%x:%x::1", round, sent)
  local body = string.format(
    '{"ward": %d, "precinct": %d, "time": "18:%02d", "number": %d}',
    1 + sent % 60, 1 + sent % 7, sent % 59, 200 + sent % 199)
  return wrk.format(
    "POST", nil, {["Content-Type"] = "application/json", ["X-Forwarded-For"] = address}, body)
end
"""
rounds = itertools.count(1)


def rate(url: str, *options: object) -> float:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-H", "Accept-Encoding: gzip"]
    arguments = map(str, (*options, url, "--", next(rounds)))
    output = subprocess.check_output([*command, *arguments], text=True)
    if "Non-2xx" in output or "Socket errors" in output:
        sys.exit(output)
    return float(re.search(r"Requests/sec:\s*(\S+)", output)[1])


def compare(case: str, ours: str, bare: str, *options: object) -> None:
    pairs = [(rate(ours, *options), rate(bare, *options)) for _ in range(ROUNDS)]
    mine, least = map(median, zip(*pairs, strict=True))
    print(f"| {case} | {mine:,.0f} | {least:,.0f} | {mine / least:.0%} |", flush=True)


def measure(database_url: str, kind: str, reads: bool) -> None:
    election, before, _, minute = evening(BUSIEST_DAY, 0)
    with Deployment(database_url) as deployment:
        site = deployment.open(election, before, minute).serve("--no-worker")
        worker, port = deployment.worker(), free_port()
        uvicorn = (sys.executable, "-m", "uvicorn", "--no-access-log", "--no-proxy-headers")
        bare = deployment.start(*uvicorn, "benchmarks.bare:app", "--port", port, port=port)
        deployment.published(site)
        worker.stop()  # the bare route has none beside it either
        wait_until(lambda: "Uvicorn running" in bare.log())

        pages = {"estimate": f"{deployment.api}/estimate", "dashboard": f"/e/{election.slug}"}
        for name, path in pages.items() if reads else ():
            with deployment.client.stream("GET", site.url + path) as response:
                size = (deployment.folder / name).write_bytes(b"".join(response.iter_raw()))
            compare(f"The {name}, {size / 1000:.0f} KB", site.url + path, f"{bare.url}/{name}")
        script = deployment.folder / "reports.lua"
        script.write_text(NEW_REPORTS)
        submissions = f"{site.url}{deployment.api}/submissions"
        compare(f"Sending a report, {kind}", submissions, bare.url, "-s", script)


def main() -> None:
    if not shutil.which("wrk"):
        print("Skipped: wrk is not installed.", file=sys.stderr)
        return
    print("| Requests a second | Live turnout | Bare route | Ratio |\n|---|---|---|---|")
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        measure(postgres.new_database(), "PostgreSQL", reads=True)
        measure(f"sqlite:///{folder}/turnout.db", "SQLite", reads=False)


if __name__ == "__main__":
    main()
