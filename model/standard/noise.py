"""How a precinct's count strays from the city's curve, and a report from the count.

A precinct's departure is a sum of a few modes. The first is constant: its final count. The others
vanish at closing: whether its voters came early or late, and so on. They are the leading
Karhunen-Loève terms of a Brownian bridge, on the log scale, so they carry counting noise exactly.
"""

import numpy as np

from model.arrays import FloatArray

MODES = 4
_CLOCK_SD_HOURS = 5 / 60
_NUMBER_SD = 0.01


def modes(share_cast: FloatArray) -> FloatArray:
    """Each mode's value, (times, MODES), when that share of the day's vote is in."""
    return np.sinc(share_cast[:, None] * np.arange(MODES))


def counting_variance_per_mode(final_count: FloatArray) -> FloatArray:
    """When voters arrive independently, every mode but the first has this variance."""
    return 2 / (final_count + 5)


def leftover_counting_variance(share_cast: FloatArray, final_count: FloatArray) -> FloatArray:
    """The part of the bridge's (1 - F) / (F N) that is too fine for the modes."""
    fine = (1 - share_cast) / share_cast - 2 * (modes(share_cast)[:, 1:] ** 2).sum(axis=1)
    variance: FloatArray = fine.clip(0) / (final_count + 1 / share_cast)
    return variance


def slip_variance(share_cast: FloatArray, share_per_hour: FloatArray) -> FloatArray:
    """What a rounded time and a loosely remembered number add to log(number)."""
    variance: FloatArray = (
        np.log1p(_CLOCK_SD_HOURS * share_per_hour / share_cast) ** 2 + _NUMBER_SD**2
    )
    return variance


def log_number(number: FloatArray) -> FloatArray:
    """A reporter is one of those counted, so it is number - 1/2 whose log is unbiased."""
    return np.log(np.maximum(number, 1) - 0.5)
