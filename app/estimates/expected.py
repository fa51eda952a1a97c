"""The counts to expect in each precinct, for doubting reports."""

import numpy as np

from app.elections.election import Election
from app.estimates.document import Document
from app.reports.doubts import Expected


def expected_counts(election: Election, document: Document | None) -> Expected:
    """From the estimate, or from history until there is one.

    Questions to voters must rest on the public document, or they would give away the private one.
    """
    setup = election.setup
    if document is None or document["total"] is None:
        return _from_history(election)
    finals = {
        one["precinct"]: (one["at_close"] or one["so_far"])["estimate"]
        for one in document["precincts"]
    }
    if not (document["total"]["at_close"] and finals.keys() == election.precinct_index.keys()):
        return _from_history(election)
    final = np.array([finals[precinct.id] for precinct in election.precincts], dtype=float)
    points = document["curve"] + document["forecast"][1:]
    minutes = np.array([setup.minute_on_clock(point["time"]) for point in points], dtype=float)
    counts = np.array([point["estimate"] for point in points], dtype=float)
    return Expected(final, final, minutes, counts / max(counts[-1], 1))


def _from_history(election: Election) -> Expected:
    setup, size = election.setup, len(election.precincts)
    past = [one.turnout - np.nan_to_num(one.mail) for one in election.history.values()]
    known = np.reshape([*past, np.full(size, np.nan)], (len(past) + 1, size))
    largest = np.fmax.reduce(known)
    largest = np.where(largest > 0, largest, election.mail.registered)
    return Expected(
        smallest=np.nan_to_num(np.fmin.reduce(known)) / 2,
        largest=np.nan_to_num(largest, nan=1e6),
        minutes=np.array([setup.opens, setup.closes], dtype=float),
        share=np.array([0.0, 1.0]),
    )
