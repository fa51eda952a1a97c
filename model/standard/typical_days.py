"""Thousandths of the in-person vote cast by each hour, from `python -m benchmarks.typical_days`.

They are learned from the reports to Jonathan Tannen's Turnout Tracker in Philadelphia, and from
reports drawn from the hourly counts of Romania's electoral authority.
"""

import numpy as np

from model.inputs import PastDay


def _hourly(opens: int, thousandths: list[int]) -> PastDay:
    return PastDay(opens + np.arange(len(thousandths), dtype=float), np.array(thousandths) / 1000)


WORKING_DAYS = (
    # philadelphia-2018-05
    _hourly(7, [7, 82, 163, 236, 302, 374, 449, 511, 568, 634, 727, 838, 943, 1000]),
    # philadelphia-2018-11
    _hourly(7, [6, 120, 219, 293, 361, 416, 472, 530, 588, 651, 741, 851, 940, 1000]),
    # philadelphia-2019-05
    _hourly(7, [5, 74, 151, 210, 273, 337, 392, 449, 507, 572, 656, 779, 899, 1000]),
    # philadelphia-2020-11
    _hourly(7, [23, 171, 303, 420, 506, 577, 639, 696, 753, 814, 876, 930, 970, 1000]),
)
DAYS_OF_REST = (
    # romania-2024-12
    _hourly(7, [1, 31, 76, 146, 234, 334, 442, 543, 636, 724, 814, 894, 951, 983, 1000]),
)
TYPICAL_DAYS = (WORKING_DAYS, DAYS_OF_REST)
