"""Derives model/standard/typical_days.py from the real days' reports and results."""

import textwrap
from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.real_days import PHILADELPHIA, ROMANIA, as_arrays, real_day
from model.inputs import PastDay
from model.standard.day import Typical, days_prior
from model.standard.em import fit_reports
from model.standard.prior import precinct_prior

GROUPS = {"WORKING_DAYS": PHILADELPHIA, "DAYS_OF_REST": (ROMANIA,)}


@cache
def curve_of(name: str) -> PastDay:
    """The city's curve, fitted with the results known and with no typical day to lean on."""
    place, reports = as_arrays(name)
    results, usual = real_day(name).truth.precincts + 0.5, precinct_prior(place)
    # Results count one race, so they are still a few percent from the number of voters.
    known = replace(
        usual,
        log_share=np.log(results / results.sum()),
        factors=tuple(0.1 * family for family in usual.factors),
        ward_variance=np.full(place.ward_count, 0.02**2),
        own_variance=np.full(place.precinct_count, 0.04**2),
        elasticity=np.zeros(place.precinct_count),
        calming=0.0,
    )
    fitted = fit_reports(known, days_prior(place, (), np.log(results.sum()), 0.03), reports)
    hours = np.arange(place.opens, place.closes + 0.5)
    counts = np.array([np.exp(fitted.at(hour).log_count).sum() for hour in hours])
    return PastDay(hours, (counts / counts[-1]).round(3))


def typical_without(left_out: str) -> Typical:
    return [[curve_of(name) for name in names if name != left_out] for names in GROUPS.values()]


def main() -> None:
    for group, names in GROUPS.items():
        print(f"{group} = (")
        for name in names:
            day = curve_of(name)
            shares = ", ".join(str(round(1000 * share)) for share in day.share)
            line = f"# {name}\n_hourly({day.hour[0]:.0f}, [{shares}]),"
            print(textwrap.indent(line, "    "))
        print(")")


if __name__ == "__main__":
    main()
