"""The day's curve, voters per hour and the forecast's history, ready to draw."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.elections.setup import Setup
from app.estimates.document import Comparison, CurvePoint, Interval
from app.estimates.public import DOT_MINUTES
from app.web.charts import Plot, time_scale, value_scale
from app.web.showing import Showing

Series = list[tuple[int, Interval]]  # by minute

# Shares of a chart's height: the room that a label needs, and how far a past election may lie
# above the day before it would squash it.
LABEL_ROOM = 0.07
FARTHEST_REFERENCE = 2.0
MOST_POINTS = 120


@dataclass(frozen=True)
class Ribbon:
    line: str
    band: str

    @classmethod
    def of(cls, plot: Plot, series: Series) -> "Ribbon":
        minutes = [minute for minute, _ in series]
        return cls(
            plot.line(minutes, [one["estimate"] for _, one in series]),
            plot.band(
                minutes, [one["low"] for _, one in series], [one["high"] for _, one in series]
            ),
        )


@dataclass(frozen=True)
class Curve:
    plot: Plot
    so_far: Ribbon
    forecast: Ribbon
    now: int
    dots: list[tuple[float, int, float]]  # minute, voters, radius
    references: list[tuple[Comparison, bool]]  # and whether its label goes under its line
    rows: Series


@dataclass(frozen=True)
class Hour:
    """Voters an hour: those who have come, and with those forecast."""

    start: int
    end: int
    so_far: int
    in_all: int


@dataclass(frozen=True)
class Hourly:
    plot: Plot
    hours: list[Hour]
    busiest: Hour


@dataclass(frozen=True)
class Drift:
    plot: Plot
    forecast: Ribbon
    rows: Series


def curve_of(showing: Showing) -> Curve | None:
    setup, document = showing.election.setup, showing.document
    so_far, forecast = _series(setup, document["curve"]), _series(setup, document["forecast"])
    if not so_far:
        return None
    highest = max(one["high"] for _, one in so_far + forecast)
    in_reach = [
        one
        for one in document["comparisons"]
        if 0 < one["in_person_needed"] <= FARTHEST_REFERENCE * highest
    ]
    top = max([highest, *(one["in_person_needed"] for one in in_reach)]) * (1 + LABEL_ROOM)
    plot = _day_plot(setup, 0, top)
    return Curve(
        plot,
        Ribbon.of(plot, so_far),
        Ribbon.of(plot, forecast),
        now=so_far[-1][0],
        dots=[
            (
                min(setup.minute_on_clock(dot["time"]) + DOT_MINUTES / 2, so_far[-1][0]),
                dot["voters"],
                round(min(1.1 + 0.7 * dot["reports"] ** 0.5, 5), 1),
            )
            for dot in document["dots"]
            if dot["voters"] <= top
        ],
        references=_with_room(in_reach, top * LABEL_ROOM),
        rows=_hour_by_hour(so_far) + _hour_by_hour(forecast)[1:],
    )


def _with_room(comparisons: list[Comparison], room: float) -> list[tuple[Comparison, bool]]:
    """From the top down, leaving out a line whose label fits neither over nor under it."""
    placed, ceiling = [], float("inf")
    for one in sorted(comparisons, key=lambda one: -one["in_person_needed"]):
        level = one["in_person_needed"]
        if level <= ceiling:
            under = level + room > ceiling
            placed.append((one, under))
            ceiling = level - room * under
    return placed


def hourly_of(showing: Showing) -> Hourly | None:
    setup, document = showing.election.setup, showing.document
    so_far = _series(setup, document["curve"])
    series = so_far + _series(setup, document["forecast"])[1:]
    if not so_far:
        return None
    minutes, counts = [minute for minute, _ in series], [one["estimate"] for _, one in series]

    def rate(start: int, end: int, until: int) -> int:
        first, last = np.interp([min(start, until), min(end, until)], minutes, counts, left=0)
        return round(float(f"{(last - first) * 60 / (end - start):.2g}"))

    # A few minutes left over at closing join the last hour.
    edges = [*range(setup.opens, setup.closes - 29, 60), setup.closes]
    hours = [
        Hour(start, end, rate(start, end, so_far[-1][0]), rate(start, end, end))
        for start, end in pairwise(edges)
        if end <= minutes[-1]
    ]
    if not hours:
        return None
    top = max(hour.in_all for hour in hours) * (1 + LABEL_ROOM)
    return Hourly(_day_plot(setup, 0, top, 5), hours, max(hours, key=lambda hour: hour.so_far))


def drift_of(showing: Showing) -> Drift | None:
    """None until two forecasts have been published."""
    setup, headlines = showing.election.setup, showing.headlines
    stride = len(headlines) // MOST_POINTS + 1
    series = [
        (setup.minute_at(dt.datetime.fromisoformat(one["as_of"])), one["total"]["at_close"])
        for one in (*headlines[:-1:stride], *headlines[-1:])
        if one["total"]["at_close"]
    ]
    if len(series) < 2:
        return None
    series.sort(key=lambda point: point[0])
    plot = _day_plot(setup, 0, max(one["high"] for _, one in series) * (1 + LABEL_ROOM), 5)
    return Drift(plot, Ribbon.of(plot, series), _hour_by_hour(series))


def _day_plot(setup: Setup, low: float, high: float, most_ticks: int = 8) -> Plot:
    return Plot(time_scale(setup.opens, setup.closes), value_scale(low, high, most_ticks))


def _series(setup: Setup, points: Sequence[CurvePoint]) -> Series:
    return [(setup.minute_on_clock(point["time"]), point) for point in points]


def _hour_by_hour(series: Series) -> Series:
    """The first point in each hour, and the last of all."""
    firsts = {minute // 60: (minute, one) for minute, one in reversed(series[:-1])}
    return [*reversed(firsts.values()), *series[-1:]]
