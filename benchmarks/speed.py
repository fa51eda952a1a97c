"""The time of a refit beside `classic`, and of `turnout estimate` on real days and huge ones."""

import datetime as dt
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import orjson

from app.elections.place import place_of
from app.estimates.fit import distinct_reports
from app.files.export import folder_files, write_folder
from app.replay.simulated import simulated_city
from benchmarks.real_days import DAYS, FOLDER, as_arrays
from benchmarks.scoring import heading, row
from model import classic, standard

# Seconds taken by the faster of the original's two methods. The target is a hundredth of each,
# and at most 0.4.
ORIGINAL = dict(zip(DAYS, (21, 45, 24, 10, 38), strict=True))
SIZES = ((2_500, 25_000), (5_000, 50_000), (10_000, 10_000), (10_000, 100_000))
# A child's peak memory starts at its parent's, so a small process has to be the parent.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median CPU time."""
    taken = []
    for _ in range(runs):
        started = time.process_time()
        work()
        taken.append(time.process_time() - started)
    return sorted(taken)[runs // 2]


def command(folder: Path) -> tuple[float, float, int]:
    """Wall-clock seconds, peak megabytes, and the estimate."""
    estimate = [sys.executable, "-m", "app.cli", "estimate", os.fspath(folder), "--json"]
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *estimate], capture_output=True, check=True
    )
    taken, peak = time.perf_counter() - started, int(done.stderr.split()[-1])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return taken, megabytes, orjson.loads(done.stdout)["total"]["so_far"]["estimate"]


def huge_days() -> None:
    heading(["Precincts", "Reports", "Prepare", "Refit", "Command", "Its memory", "Total error"])
    for precincts, count in SIZES:
        script = simulated_city(dt.date(2026, 11, 3), precincts, precincts // 40, count)
        place, closes = place_of(script.election), script.election.setup.closes
        reports, _ = distinct_reports(script.election, script.reports, closes)
        prepare = seconds(partial(standard.prepare, place), 1)
        refit = seconds(partial(standard.prepare(place), reports, place.closes), 1)
        with tempfile.TemporaryDirectory() as scratch:
            write_folder(Path(scratch, "huge"), folder_files(script.election, script.reports))
            taken, megabytes, estimate = command(Path(scratch, "huge"))
        assert script.results
        error = abs(estimate / script.results.turnout.sum() - 1)
        times = (f"{one:.2f} s" for one in (prepare, refit, taken))
        row([f"{precincts:,}", f"{count:,}", *times, f"{megabytes:.0f} MB", f"{error:.2%}"])
    row(["Target for the last", "", "", "5 s", "20 s", "1,000 MB", "1.5%"])


def real_days() -> None:
    heading(["Day", "Original", "`classic`", "`standard`", "Target", "Prepare", "Command (3 s)"])
    for name, original in ORIGINAL.items():
        place, reports = as_arrays(name)
        slow = seconds(partial(classic.prepare(place), reports, place.closes), 1)
        fast = seconds(partial(standard.prepare(place), reports, place.closes), 7)
        prepare = seconds(partial(standard.prepare, place), 3)
        times = (slow, fast, min(original / 100, 0.4), prepare, command(FOLDER / name)[0])
        row([name, f"{original} s", *(f"{one:.2f} s" for one in times)])


if __name__ == "__main__":
    huge_days()
    real_days()
