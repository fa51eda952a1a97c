"""The day's curve at a glance, for the widget and the share image."""

from dataclasses import dataclass

from app.elections.setup import Setup
from app.estimates.document import CurvePoint
from app.web.charts import Plot, time_scale, value_scale
from app.web.showing import Showing


@dataclass(frozen=True)
class Stretch:
    minutes: list[int]
    estimates: list[int]
    lows: list[int]
    highs: list[int]


@dataclass(frozen=True)
class Sketch:
    plot: Plot
    so_far: Stretch
    forecast: Stretch


def _stretch(setup: Setup, points: list[CurvePoint]) -> Stretch:
    return Stretch(
        [setup.minute_on_clock(point["time"]) for point in points],
        [point["estimate"] for point in points],
        [point["low"] for point in points],
        [point["high"] for point in points],
    )


def sketch_of(showing: Showing) -> Sketch | None:
    setup, document = showing.election.setup, showing.document
    if not document["curve"]:
        return None
    so_far, forecast = _stretch(setup, document["curve"]), _stretch(setup, document["forecast"])
    top = max(so_far.highs + forecast.highs)
    return Sketch(
        Plot(time_scale(setup.opens, setup.closes), value_scale(0, top, 4)), so_far, forecast
    )
