"""Figures rounded to the precision that they have."""

from math import floor, log10

from app.estimates.document import Interval


def shown(interval: Interval) -> Interval:
    """To the power of ten that splits the interval into 4 to 40 steps, and to tens at the least.

    312,000 (298,000 to 327,000), but 310,000 (270,000 to 360,000).
    """
    width = max(interval["high"] - interval["low"], 40)
    # An interval that reaches far up must not round its own estimate away.
    step = int(10 ** floor(log10(min(width / 4, max(interval["estimate"] / 10, 10)))))

    def nearest(count: int) -> int:
        return (count + step // 2) // step * step

    return Interval(
        estimate=nearest(interval["estimate"]),
        low=nearest(interval["low"]),
        high=nearest(interval["high"]),
    )
