"""What the public may see of an estimate.

Two exact estimates either side of a report would give it away. So city and ward figures are
rounded, and everything about precincts and single reports changes only in batches.
"""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from math import floor, log10
from typing import TypeVar

from app.elections.election import Election
from app.elections.setup import clock_time
from app.estimates.document import (
    Document,
    Dot,
    Figures,
    Interval,
    PublicDocument,
    WardFigures,
    final_count,
)
from app.reports.report import Report

BATCH_REPORTS = 10
BATCH_WAIT = dt.timedelta(minutes=30)
# The live figures of a ward smaller than this would be a precinct's.
FEWEST_PRECINCTS = 3
# Figures move in steps of at most one part in so many.
CITY_PARTS, WARD_PARTS, PRECINCT_PARTS, DOT_PARTS = 200, 50, 20, 30
DOT_MINUTES = 15

AnyInterval = TypeVar("AnyInterval", bound=Interval)
AnyFigures = TypeVar("AnyFigures", bound=Figures)


def _step(largest: float) -> int:
    """The largest of 10, 20, 50, 100, ... that is at most `largest`, or else 10."""
    if largest < 20:
        return 10
    power = int(10 ** floor(log10(largest)))
    return next(digit * power for digit in (5, 2, 1) if digit * power <= largest)


def rounded(count: int, parts: int) -> int:
    """Never reverses an order, so curves still rise and intervals still hold their estimates."""
    step = _step(count / parts)
    return (count + step // 2) // step * step


def _rounded_interval(interval: AnyInterval, parts: int, scale: float = 1) -> AnyInterval:
    coarse = interval.copy()
    coarse["estimate"] = rounded(round(interval["estimate"] * scale), parts)
    coarse["low"] = rounded(round(interval["low"] * scale), parts)
    coarse["high"] = rounded(round(interval["high"] * scale), parts)
    return coarse


def _rounded_figures(figures: AnyFigures, parts: int) -> AnyFigures:
    coarse = figures.copy()
    coarse["so_far"] = _rounded_interval(figures["so_far"], parts)
    coarse["at_close"] = figures["at_close"] and _rounded_interval(figures["at_close"], parts)
    return coarse


def batch_is_due(
    counted: int, batch_reports: int, batch_at: dt.datetime | None, now: dt.datetime
) -> bool:
    waited = batch_at is None or now - batch_at >= BATCH_WAIT
    return waited and abs(counted - batch_reports) >= BATCH_REPORTS


def public_document(
    election: Election,
    exact: Document,
    reports: Sequence[Report],
    now: dt.datetime,
    last_batch: PublicDocument | None,
) -> PublicDocument:
    """With a `last_batch`, precincts and dots are repeated from it; without, released anew."""
    public = PublicDocument(
        **exact,
        published_at=now.astimezone(election.setup.zone).isoformat(timespec="seconds"),
        precincts_as_of=None,
        dots=[],
    )
    if exact["total"] is None:
        return public
    total = public["total"] = _rounded_figures(exact["total"], CITY_PARTS)
    public["all_ballots"] = exact["all_ballots"] and _rounded_figures(
        exact["all_ballots"], CITY_PARTS
    )
    public["curve"] = [_rounded_interval(point, CITY_PARTS) for point in exact["curve"]]
    public["forecast"] = [_rounded_interval(point, CITY_PARTS) for point in exact["forecast"]]
    public["comparisons"] = [comparison.copy() for comparison in exact["comparisons"]]
    for comparison in public["comparisons"]:
        comparison["chance"] = comparison["chance"] and round(comparison["chance"], 2)

    if last_batch is None:
        public["precincts"] = [_rounded_figures(one, PRECINCT_PARTS) for one in exact["precincts"]]
        public["precincts_as_of"] = exact["as_of"]
        public["dots"] = _dots(election, exact, exact["total"], reports)
    else:
        public["precincts"] = last_batch["precincts"]
        public["precincts_as_of"] = last_batch["precincts_as_of"]
        public["dots"] = last_batch["dots"]
    public["wards"] = _wards(election, exact["wards"], last_batch)
    if last_batch and _first_at_closing(election, exact, last_batch):
        _carry_to_closing(election, public, total)
    return public


def _first_at_closing(election: Election, exact: Document, last: PublicDocument) -> bool:
    minute = election.setup.minute_at(dt.datetime.fromisoformat(exact["as_of"]))
    return minute >= election.setup.closes and last["as_of"] != exact["as_of"]


def _carry_to_closing(election: Election, public: PublicDocument, total: Figures) -> None:
    """Scale the last batch to the closing figures, since no further batch may ever be due.

    Only figures that are public already go in, so this gives no report away.
    """
    batch: Counter[str] = Counter()
    for one in public["precincts"]:
        batch[one["ward"]] += final_count(one)["estimate"]
    citywide = total["so_far"]["estimate"] / max(batch.total(), 1)
    scales = {
        ward["ward"]: ward["so_far"]["estimate"] / max(batch[ward["ward"]], 1)
        for ward in public["wards"]
        if not _is_small(election, ward["ward"])
    }
    public["precincts"] = [
        _closed(one, scales.get(one["ward"], citywide), PRECINCT_PARTS)
        for one in public["precincts"]
    ]
    public["wards"] = [
        ward if ward["ward"] in scales else _closed(ward, citywide, WARD_PARTS)
        for ward in public["wards"]
    ]
    public["precincts_as_of"] = public["as_of"]


def _closed(figures: AnyFigures, scale: float, parts: int) -> AnyFigures:
    final, closed = final_count(figures), figures.copy()
    closed["so_far"] = closed["at_close"] = _rounded_interval(final, parts, scale)
    return closed


def _is_small(election: Election, ward: str) -> bool:
    return len(election.directory.precincts_in(ward)) < FEWEST_PRECINCTS


def _wards(
    election: Election, exact: list[WardFigures], last_batch: PublicDocument | None
) -> list[WardFigures]:
    batched = {ward["ward"]: ward for ward in last_batch["wards"]} if last_batch else {}
    wards = []
    for ward in exact:
        coarse = _rounded_figures(ward, WARD_PARTS)
        coarse["chances"] = {label: round(p * 20) / 20 for label, p in ward["chances"].items()}
        if _is_small(election, ward["ward"]):
            coarse["reports"] = None
            coarse = batched.get(ward["ward"], coarse)
        wards.append(coarse)
    return wards


def _dots(
    election: Election, exact: Document, total: Figures, reports: Sequence[Report]
) -> list[Dot]:
    """Each report as the city's count if all precincts were like its own, on a coarse grid."""
    setup, city = election.setup, total["so_far"]["estimate"]
    cast = {one["precinct"]: one["so_far"]["estimate"] for one in exact["precincts"]}
    step = _step(city / DOT_PARTS)
    cells: Counter[tuple[int, int]] = Counter()
    for precinct, minute, number in {
        (one.precinct, one.minute, one.number) for one in reports if one.standing.counts
    }:
        if cast.get(precinct) and number <= 1.5 * cast[precinct]:
            minute = max(setup.opens, min(minute, setup.closes - 1))
            start = minute - (minute - setup.opens) % DOT_MINUTES
            cells[start, round(number / cast[precinct] * city / step) * step] += 1
    return [
        Dot(time=clock_time(start), voters=voters, reports=count)
        for (start, voters), count in sorted(cells.items())
    ]
