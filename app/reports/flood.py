"""Telling a flood of plausible fakes from neighbours who share an address."""

from collections import defaultdict
from collections.abc import Iterable
from math import copysign, hypot, log, sqrt
from statistics import fmean
from typing import TypedDict

from app.elections.election import Election
from app.reports.doubts import Expected
from app.reports.report import Report

_PRECINCT_SPREAD = 0.18  # how far, in logs, an honest precinct strays from what is expected of it
_WILD = log(2)  # a report further off counts as only this far


class Flood(TypedDict):
    """Addresses whose reports are all held until an organizer decides."""

    sources: list[str]
    reports: int
    shift: float | None  # 0.09 if counting them would raise the total by 9%; None if not fitted


def lean(
    election: Election, reports: Iterable[Report], expected: Expected, city_spread: float
) -> float:
    """By how many standard errors one sender's numbers run above what others' reports imply."""
    gaps = defaultdict(list)
    for report in reports:
        if (precinct := election.precinct_index.get(report.precinct)) is not None:
            low, _ = expected.between(precinct, report.minute)
            gap = min(expected.misfit(precinct, report.minute, report.number), _WILD)
            gaps[precinct].append(copysign(gap, report.number - low))
    if not gaps:
        return 0
    # Reports from one precinct share its luck, so they count as one.
    return fmean(map(fmean, gaps.values())) / hypot(_PRECINCT_SPREAD / sqrt(len(gaps)), city_spread)
