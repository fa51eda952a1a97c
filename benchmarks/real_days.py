"""The real election days, which are read from beside the checkout."""

import sys
from functools import cache
from pathlib import Path

from app.elections.place import place_of
from app.estimates.backtest import FinishedDay
from app.estimates.fit import distinct_reports
from app.estimates.scorecard.truth import Truth
from app.files.folder import read_folder, read_results
from model.inputs import Place, Reports

FOLDER = Path(__file__).resolve().parents[2] / "shared/elections"
PHILADELPHIA = tuple(f"philadelphia-{day}" for day in ("2018-05", "2018-11", "2019-05", "2020-11"))
ROMANIA = "romania-2024-12"
DAYS = (*PHILADELPHIA, ROMANIA)


@cache
def real_day(name: str) -> FinishedDay:
    if not (FOLDER / name).is_dir():
        print("Skipped: the real election days are not beside this checkout.", file=sys.stderr)
        sys.exit(0)
    contents = read_folder(FOLDER / name)
    truth = Truth.of(contents.election, read_results(FOLDER / name, contents.election))
    assert truth is not None
    return FinishedDay(contents.election, contents.reports, truth)


@cache
def as_arrays(name: str) -> tuple[Place, Reports]:
    day = real_day(name)
    reports, _ = distinct_reports(day.election, day.reports, day.election.setup.closes)
    return place_of(day.election), reports
