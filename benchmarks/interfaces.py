"""Every page and command, at a real city's size and at ten times its precincts and reports."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from app.elections.store import save_results
from app.files.export import folder_files, write_folder
from app.replay.simulated import Script, simulated_city
from benchmarks.city import BUSIEST_DAY, DATE, PRECINCTS, WARDS, city
from tests.faults.deployment import Deployment
from tests.organizer import Console
from tests.service import Service

PUBLIC = (
    *("", "/wards/05", "/precinct-map", "/report", "/places.json", "/finder.json", "/widget"),
    *("/press", "/share.png", "/feed.atom", "/wards.csv", "/precincts.csv", "/history.csv"),
    "/scorecard",
)
CONSOLE = (
    *("", "/reports", "/reports/9", "/plot", "/log", "/ask", "/ask/flyers", "/controls"),
    *(
        "/volunteers",
        "/upload",
        "/setup",
        "/setup/precincts",
        "/setup/history",
        "/setup/export.zip",
    ),
)
JSON = {"content-type": "application/json"}
Times = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def pages(script: Script, folder: Path) -> Times:
    """For the first reader after a new estimate: the rest are served from memory."""
    election, times = script.election, {}
    with Service(f"sqlite:///{folder}/pages.db") as service:
        service.open(election, "19:00", script.reports)
        get, home = Console(service).get, f"/e/{election.slug}"

        def visit(paths: list[str]) -> Times:
            return {
                path.replace(election.slug, "SLUG"): seconds(
                    lambda path=path: get(path).raise_for_status()
                )
                for path in paths
            }

        api = [f"/api/v1/elections/{election.slug}/{name}" for name in ("estimate", "history")]
        paths = (
            [home + path for path in PUBLIC] + api + [f"/console{home}{path}" for path in CONSOLE]
        )
        visit(paths)  # templates are compiled, and maps drawn, only once
        service.set_time("19:01")
        times["A refit, published"] = seconds(service.refit)
        times |= visit(paths)
        send = partial(service.client.post, api[0].replace("estimate", "submissions"), headers=JSON)
        for name, body in (("1 MB", b" " * 2**20), ("16,000 nested lists", b"[" * 16_000)):
            times[f"Refusing a body of {name}"] = seconds(partial(send, content=body))
        service.open(election, "23:00", script.reports)
        with service.database.write() as connection:
            save_results(connection, service.listing.id, election, script.results)
        service.refit()
        return times | visit([f"{home}/scorecard"])


def commands(script: Script, folder: Path) -> Times:
    day, forecasts, backup = folder / "day", folder / "forecasts.csv", folder / "backup"
    write_folder(day, folder_files(script.election, script.reports, script.results))
    chances = np.random.default_rng(0).random((len(script.reports), 2))
    rows = (f"{chance:.3f},{int(draw < chance)}" for chance, draw in chances)
    forecasts.write_text("\n".join(["probability,outcome", *rows]))

    def run(deployment: Deployment, *arguments: object) -> None:
        if (result := deployment.run(*arguments)).returncode:
            sys.exit(result.stdout + result.stderr)

    with (
        Deployment(f"sqlite:///{folder}/commands.db") as used,
        Deployment(f"sqlite:///{folder}/empty.db") as empty,
    ):
        runs = {
            "--help": (used, "--help"),
            "estimate": (used, "estimate", day),
            "estimate --model classic": (used, "estimate", day, "--model", "classic"),
            "backtest": (used, "backtest", day),
            "calibration": (used, "calibration", forecasts),
            "import": (used, "import", day),
            "setup precincts": (used, "setup", "precincts", "day", day / "precincts.geojson"),
            "setup results": (used, "setup", "results", "day", day / "results.csv"),
            "setup check": (used, "setup", "check", "day"),
            "export": (used, "export", "day", folder / "exported"),
            "organizer add": (used, "organizer", "add", "Organizer"),
            "backup": (used, "backup", backup),
            "restore": (empty, "restore", backup),
        }
        return {f"turnout {name}": seconds(partial(run, *how)) for name, how in runs.items()}


def measure(script: Script) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        return pages(script, Path(folder)) | commands(script, Path(folder))


def main() -> None:
    real = measure(city(BUSIEST_DAY))
    tenfold = measure(simulated_city(DATE, 10 * PRECINCTS, 10 * WARDS, 10 * BUSIEST_DAY))
    print("| Seconds | Real size | Ten times |\n|---|---|---|")
    for name in real:
        print(f"| {name} | {real[name]:.3f} | {tenfold[name]:.3f} |")


if __name__ == "__main__":
    main()
