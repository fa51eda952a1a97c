"""Thousandths of the in-person vote cast by each hour, from `python -m benchmarks.typical_days`.

They are learned from the reports to Jonathan Tannen's Turnout Tracker in Philadelphia, and from
the hourly counts of Romania's electoral authority.
"""

import numpy as np

from model.inputs import PastDay


def _hourly(opens: int, thousandths: list[int]) -> PastDay:
    return PastDay(opens + np.arange(len(thousandths), dtype=float), np.array(thousandths) / 1000)


WORKING_DAYS = (
    # philadelphia-2018-05
    _hourly(7, [5, 81, 162, 235, 301, 372, 447, 510, 568, 635, 727, 838, 942, 1000]),
    # philadelphia-2018-11
    _hourly(7, [6, 120, 218, 293, 360, 415, 470, 529, 586, 650, 740, 849, 937, 1000]),
    # philadelphia-2019-05
    _hourly(7, [5, 74, 151, 210, 273, 337, 392, 450, 508, 574, 657, 780, 899, 1000]),
    # philadelphia-2020-11
    _hourly(7, [23, 169, 301, 418, 504, 575, 638, 695, 751, 813, 874, 928, 968, 1000]),
)
DAYS_OF_REST = (
    # romania-2024-12
    _hourly(7, [1, 31, 76, 145, 233, 334, 441, 542, 635, 723, 812, 892, 949, 981, 1000]),
)
TYPICAL_DAYS = (WORKING_DAYS, DAYS_OF_REST)
