"""The real days, each scored with typical days learned from the others only."""

from functools import partial
from unittest.mock import patch

import numpy as np

from app.estimates.backtest import Trial
from benchmarks.real_days import DAYS, PHILADELPHIA, ROMANIA, real_day
from benchmarks.scoring import heading, row
from benchmarks.typical_days import typical_without
from model import standard

COLUMNS = {
    "Total error": ("total_error", "3.3 or less"),
    "Ward error": ("ward_error", "5.5 or less"),
    "Precinct error": ("precinct_error", "10 or less"),
    "Ward coverage": ("coverage_95", "90 to 98"),
    "Ward interval score": ("interval_score", "45 or less"),
}
FORECAST_TARGETS = {"12:00": (15, 70), "15:00": (8, 40)}  # error and width


def left_out(name: str) -> Trial:
    prepare = partial(standard.prepare, typical=typical_without(name))
    with patch.object(standard, "prepare", prepare):
        return Trial(real_day(name), "standard")


def yes(held: bool) -> str:
    return "yes" if held else "NO"


def closing(trials: dict[str, Trial]) -> None:
    def cells(*names: str) -> list[str]:
        marks = [vars(trials[name].marks) for name in names]
        return [f"{np.mean([one[key] for one in marks]):.2f}" for key, _ in COLUMNS.values()]

    heading(["At closing, in %", "Estimate", "Truth inside", *COLUMNS])
    for name, trial in trials.items():
        row([name, f"{trial.marks.estimate:,.0f}", yes(trial.total.held), *cells(name)])
    row(["Philadelphia, mean", "", "", *cells(*PHILADELPHIA)])
    row(["Target", "", "every day", *(target for _, target in COLUMNS.values())])
    print("\nRomania's target is a ward error of 4.5 or less.")


def forecasts(trials: dict[str, Trial]) -> None:
    heading(["Forecast, in %", "At", "Error", "Width", "Truth inside"])
    for time, (error, width) in FORECAST_TARGETS.items():
        marks = {n: next(m for m in one.forecasts if m.time == time) for n, one in trials.items()}
        for name, mark in marks.items():
            row([name, time, f"{mark.error:.1f}", f"{mark.width:.0f}", yes(mark.held)])
        means = np.mean([(marks[name].error, marks[name].width) for name in PHILADELPHIA], axis=0)
        row(["Philadelphia, mean", time, f"{means[0]:.1f}", f"{means[1]:.1f}", ""])
        row(["Target", time, f"{error} or less", f"{width} or less", "every day"])


def so_far(trial: Trial) -> None:
    heading(["Romania so far, in %", "Error", "Truth inside"])
    marks = [mark for mark in trial.so_far if mark.time in ("11:00", "14:00", "18:00")]
    for mark in marks:
        row([mark.time, f"{mark.error:.1f}", yes(mark.held)])
    row(["Mean", f"{np.mean([mark.error for mark in marks]):.1f}", ""])
    row(["Target", "6 or less", "each time"])


def main() -> None:
    trials = {name: left_out(name) for name in DAYS}
    closing(trials)
    forecasts(trials)
    so_far(trials[ROMANIA])


if __name__ == "__main__":
    main()
