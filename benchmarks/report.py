"""How long the backtest report takes on the real days. The target is a minute without `classic`."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ELECTIONS = Path(__file__).resolve().parents[2] / "shared" / "elections"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    days = sorted(results.parent for results in ELECTIONS.glob("*/results.csv"))
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.html")
        command = [sys.executable, "-m", "app.cli", "backtest", *map(str, days), "--report"]
        for name, options in [("standard alone", ["--model", "standard"]), ("with classic", [])]:
            started, used = time.perf_counter(), cpu_seconds()
            subprocess.run([*command, str(report), *options], check=True, stdout=subprocess.DEVNULL)
            print(
                f"{len(days)} days, {name}: {time.perf_counter() - started:.0f} s, "
                f"{cpu_seconds() - used:.0f} s of CPU, {report.stat().st_size / 1000:.0f} kB",
                flush=True,
            )


if __name__ == "__main__":
    main()
