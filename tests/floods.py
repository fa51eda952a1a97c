"""Plausible fakes, aimed at the wards with the fewest reports."""

from collections import Counter

import numpy as np

from app.estimates.expected import expected_counts
from app.reports.report import Report


def fakes(election, honest, document, count, factor=1.5, last_minutes=None, wards=20, seed=0):
    """`count` reports, each `factor` times what `document`, the honest estimate, expects."""
    rng, setup = np.random.default_rng(seed), election.setup
    sent = Counter(election.ward_of(report.precinct) for report in honest)
    quietest = sorted(election.wards, key=lambda ward: sent[ward])[:wards]
    expected = expected_counts(election, document)
    earliest = setup.closes - last_minutes if last_minutes else setup.opens + 60
    made = []
    for _ in range(count):
        precinct = str(rng.choice(election.directory.precincts_in(str(rng.choice(quietest)))))
        minute = int(rng.integers(earliest, setup.closes))
        usual = np.mean(expected.between(election.precinct_index[precinct], minute))
        made.append(Report(precinct, minute, max(1, round(factor * usual)), setup.moment(minute)))
    return made
