"""What an estimator returns. All counts are in-person voters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.arrays import FloatArray
from model.inputs import Reports

# The edges of the central 95%, 80% and 50% intervals.
QUANTILES = (0.025, 0.1, 0.25, 0.75, 0.9, 0.975)
CURVE_STEP_HOURS = 0.25


@dataclass(frozen=True, eq=False)
class Band:
    """Point estimates, shape (n,), with their QUANTILES, shape (6, n)."""

    estimate: FloatArray
    quantiles: FloatArray

    @property
    def low(self) -> FloatArray:
        return self.quantiles[0, :]

    @property
    def high(self) -> FloatArray:
        return self.quantiles[-1, :]


@dataclass(frozen=True, eq=False)
class Counts:
    """Voters by one moment. Point estimates add up from precincts to wards to the city."""

    city: Band  # n = 1
    wards: Band
    precincts: Band
    ward_replicates: FloatArray  # (replicates, wards), drawn jointly: a row sums to a city total


@dataclass(frozen=True, eq=False)
class ReportChecks:
    """How each report compares with what all the others imply."""

    wrong: FloatArray  # the probability that it is a mistake
    low: FloatArray  # the 95% range expected for its number
    high: FloatArray
    influence: FloatArray  # voters it adds to the city's final count, against leaving it out


@dataclass(frozen=True, eq=False)
class Fit:
    so_far: Counts
    at_close: Counts | None  # None if the model makes no forecast and polls are open
    hours: FloatArray  # curve_hours(...), cut at as_of if the model makes no forecast
    curve: Band  # the city's count at each of `hours`; never falls
    checks: ReportChecks
    # Unreported precincts to ask next, best first, each chosen given the ones before it,
    # and the city interval's expected width after each, as a share of its width now.
    ask_next: tuple[tuple[int, float], ...] = ()
    # Checks reports that the fit did not use, each as if it alone were added.
    check_others: Callable[[Reports], ReportChecks] | None = None


# An estimator is `prepare(place) -> Refit`: work on history is done once, and each refit
# takes the reports so far and the hour that the estimate is for.
Refit = Callable[[Reports, float], Fit]


def curve_hours(opens: float, closes: float, as_of: float) -> FloatArray:
    """Each quarter hour from opening, with as_of and closing."""
    steps = np.arange(opens, closes, CURVE_STEP_HOURS)
    steps = steps[np.minimum(np.abs(steps - as_of), closes - steps) > 1e-6]
    return np.unique(np.append(steps, [as_of, closes]))
