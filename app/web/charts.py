"""Scales, ticks and paths for the SVG charts of templates/charts.html.

A chart has no viewBox. Text and marks are placed by percentages and only paths are stretched, so
type and line weights stay the same from a phone to a desktop.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Sequence[float] = ()

    def share(self, value: float) -> float:
        return (value - self.low) / ((self.high - self.low) or 1)


def nice_step(at_least: float, digits: Sequence[int] = (1, 2, 5)) -> float:
    """The smallest of ..., 1, 2, 5, 10, ... that is at least `at_least`."""
    power = 10.0 ** floor(log10(at_least))
    return next(digit * power for digit in (*digits, 10) if digit * power >= at_least * 0.999)


def value_scale(low: float, high: float, most_ticks: int = 6) -> Scale:
    """From `low` to `high`, with round ticks in between."""
    high = high if high > low else low + most_ticks
    step = nice_step((high - low) / most_ticks)
    steps = range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)
    return Scale(low, high, [round(count * step, 10) for count in steps])


def time_scale(opens: int, closes: int) -> Scale:
    """Minutes of the day, with up to eight ticks on the hour."""
    step = 60 * max(1, ceil((closes - opens) / 60 / 7))
    return Scale(opens, closes, range(ceil(opens / 60) * 60, closes + 1, step))


@dataclass(frozen=True)
class Plot:
    across: Scale
    up: Scale

    def x(self, value: float) -> str:
        return f"{100 * self.across.share(value):.4g}%"

    def y(self, value: float) -> str:
        return f"{100 - 100 * self.up.share(value):.4g}%"

    def width(self, span: float) -> str:
        return self.x(self.across.low + span)

    def height(self, span: float) -> str:
        return self.y(self.up.high - span)

    def line(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        """Path data on a square of 1,000."""
        points = " ".join(
            f"{1000 * self.across.share(x):.0f} {1000 - 1000 * self.up.share(y):.0f}"
            for x, y in zip(xs, ys, strict=True)
        )
        return points and f"M{points}"

    def band(self, xs: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> str:
        return self.line([*xs, *reversed(xs)], [*highs, *reversed(lows)])
