"""Where to ask next: the unreported precincts whose report, now, would tell most about the city.

Greedy Bayesian design. A report's expected effect on the variance does not depend on its number,
so each choice is followed by a rank-one update of the covariance, and the next is made given it.
"""

import numpy as np

from model.inputs import Reports
from model.standard.posterior import Moment, Posterior

SUGGESTIONS = 30


def ask_next(fitted: Posterior, reports: Reports, now: Moment) -> tuple[tuple[int, float], ...]:
    """Precincts, best first, with the width of the city's interval after each, against now."""
    ward, count = fitted.prior.ward, np.exp(now.log_count)
    shared, own = now.city @ fitted.city.covariance, np.vecdot(now.own, now.own)
    variance = np.vecdot(shared, now.city) + np.vecdot(now.ward, now.ward) + own
    variance += now.report_variance
    with_total = fitted.covariance_with_total(now, now, count)
    total = at_first = count @ with_total

    is_open = np.ones(len(ward), dtype=bool)
    is_open[reports.precinct] = False
    updates = np.zeros((min(SUGGESTIONS, int(is_open.sum())), len(ward)))
    chosen = []
    for update in updates:
        best = int(np.where(is_open, with_total**2 / variance, -1).argmax())
        covariance = shared @ now.city[best] + (ward == ward[best]) * (now.ward @ now.ward[best])
        sd = np.sqrt(variance[best])
        update[:] = (covariance - updates[:, best] @ updates) / sd
        gain = with_total[best] / sd
        total, with_total, variance = (
            total - gain**2,
            with_total - gain * update,
            variance - update**2,
        )
        is_open[best] = False
        chosen.append((best, float(np.sqrt(max(total, 0) / at_first))))
    return tuple(chosen)
