"""The share of the in-person vote cast by each hour of a typical day."""

import numpy as np

from model.inputs import PastDay

WORKING_DAY = PastDay(
    hour=np.arange(7.0, 21.0),
    share=np.array(
        [
            0.016,
            0.133,
            0.245,
            0.329,
            0.403,
            0.472,
            0.536,
            0.591,
            0.642,
            0.699,
            0.769,
            0.858,
            0.932,
            1.0,
        ]
    ),
)
TYPICAL_DAYS = (WORKING_DAY,)
