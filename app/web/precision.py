"""Figures rounded to the precision that they have."""

from math import floor, log10

from app.estimates.document import Interval


def shown(interval: Interval) -> Interval:
    """To a round step that splits the interval into 8 to 40, and to tens at the least.

    312,000 (298,000 to 327,000), but 315,000 (270,000 to 360,000).
    """
    width = max(interval["high"] - interval["low"], 40)
    # An interval that reaches far up must not round its own estimate away.
    step = int(10 ** floor(log10(min(width / 4, max(interval["estimate"] / 10, 10)))))
    if step > 10 and width < 10 * step:
        step //= 2

    def nearest(count: int) -> int:
        return (count + step // 2) // step * step

    return Interval(
        estimate=nearest(interval["estimate"]),
        low=nearest(interval["low"]),
        high=nearest(interval["high"]),
    )


def shown_with(interval: Interval, exact: int) -> int:
    """The estimate plus an exact count, so that the figures on the page add up."""
    total = shown(interval)["estimate"] + exact
    shift = total - interval["estimate"]
    moved = Interval(estimate=total, low=interval["low"] + shift, high=interval["high"] + shift)
    return shown(moved)["estimate"]


def shown_shares(interval: Interval, whole: float) -> tuple[float, float, float]:
    """The estimate, low and high as shares of `whole`, to a percentage point at the least."""
    thousandths = shown(
        Interval(
            estimate=round(1000 * interval["estimate"] / whole),
            low=round(1000 * interval["low"] / whole),
            high=round(1000 * interval["high"] / whole),
        )
    )
    return thousandths["estimate"] / 1000, thousandths["low"] / 1000, thousandths["high"] / 1000
