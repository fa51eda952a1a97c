"""How long the commands take on published files, on ten times those, and on a large folder."""

import csv
import datetime as dt
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import orjson

from app.files.export import folder_files, write_folder
from app.replay.simulated import simulated_city

OFFICIAL = Path(__file__).resolve().parents[2] / "shared" / "official"
BOUNDARIES = "Political_Divisions.geojson"
FIRST_ROWS = "philadelphia-2026-primary-first-rows.csv"
TABLES = {
    "philadelphia-2024-general.csv": 0,  # the precinct's column
    "philadelphia-2015-primary-turnout.csv": 2,
    "philadelphia-2020-general.xlsx": 0,
}
NEW = ["--name", "N", "--date", "2027-05-18", "--timezone", "America/New_York"]
HOURS = ["--polls-open", "07:00", "--polls-close", "20:00"]
ESTIMATE_SECONDS = 20


def turnout(scratch: Path, label: str, *arguments: object) -> float:
    """Run a command, print its cost under `label`, and give its wall time."""
    environment = os.environ | {"TURNOUT_DATABASE_URL": f"sqlite:///{scratch}/turnout.db"}
    command = [sys.executable, "-m", "app.cli", *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
    if status:
        sys.exit(f"{label} failed")
    if label:
        print(f"{label:58}{wall:6.1f} s{cpu:6.1f} s of CPU", flush=True)
    return wall


def ten_cities(rows: list[Sequence[Any]], column: int) -> Iterable[list[Any]]:
    """The same rows ten times, with a digit before each precinct's ward."""
    yield list(rows[0])
    for copy in range(10):
        for row in rows[1:]:
            yield [f"{copy}{cell}" if at == column else cell for at, cell in enumerate(row)]


def enlarge(folder: Path) -> None:
    document = orjson.loads((OFFICIAL / BOUNDARIES).read_bytes())
    document["features"] = [
        one | {"properties": {"division": f"{copy}{ids[:2]}-{ids[2:]}"}}
        for copy in range(10)
        for one in document["features"]
        if (ids := one["properties"]["DIVISION_NUM"])
    ]
    (folder / BOUNDARIES).write_bytes(orjson.dumps(document))
    for name, column in TABLES.items():
        if name.endswith(".csv"):
            with (OFFICIAL / name).open(encoding="utf-8-sig", newline="") as source:
                rows: list[Sequence[Any]] = list(csv.reader(source))
            with (folder / name).open("w", encoding="utf-8", newline="") as copy:
                csv.writer(copy).writerows(ten_cities(rows, column))


def by_candidate(path: Path) -> None:
    """The newest layout at its full 14 MB, filled out from its first row."""
    header, row = (OFFICIAL / FIRST_ROWS).read_text().splitlines()[:2]
    features = orjson.loads((OFFICIAL / BOUNDARIES).read_bytes())["features"]
    ids = [feature["properties"]["DIVISION_NUM"] for feature in features]
    rows = (
        row.replace("01-01", f"{id_[:2]}-{id_[2:]}")
        .replace("GOVERNOR", f"OFFICE {candidate // 3}")
        .replace("JOSH", str(candidate))
        for candidate in range(50)
        for id_ in ids
    )
    path.write_text("\n".join([header, *rows]))


def official_files(scratch: Path) -> None:
    enlarge(scratch)
    for slug, folder, size in (("real", OFFICIAL, ""), ("ten", scratch, ", ten times")):
        turnout(scratch, "", "setup", "new", slug, *NEW, *HOURS)
        turnout(scratch, BOUNDARIES + size, "setup", "precincts", slug, folder / BOUNDARIES)
        for name in TABLES:
            if (folder / name).exists():
                turnout(scratch, name + size, "setup", "history", slug, folder / name)
    by_candidate(scratch / "2026.csv")
    turnout(scratch, "a row per candidate, 14 MB", "setup", "history", "real", scratch / "2026.csv")


def large_folder(scratch: Path) -> None:
    city = simulated_city(dt.date(2026, 11, 3), precincts=10_000, wards=200, reports=100_000)
    folder, size = scratch / "large", "10,000 precincts, 100,000 reports"
    write_folder(folder, folder_files(city.election, city.reports))
    turnout(scratch, f"import: {size}", "import", folder)
    turnout(scratch, f"export: {size}", "export", "large", scratch / "again")
    if turnout(scratch, f"estimate: {size}", "estimate", folder, "--json") > ESTIMATE_SECONDS:
        sys.exit(f"The estimate took over {ESTIMATE_SECONDS} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        official_files(Path(directory))
        large_folder(Path(directory))
