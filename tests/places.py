"""Hand-sized elections."""

import datetime as dt

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Precinct
from app.elections.setup import Setup


def small_election(sizes=None, turnout=400.0, **setup):
    """Wards with the given numbers of precincts, and one past election."""
    sizes = sizes or {"05": 9, "07": 6, "39": 4, "46": 8}
    precincts = tuple(
        Precinct(f"{ward}{number:02d}", ward)
        for ward, size in sizes.items()
        for number in range(1, size + 1)
    )
    unknown = np.full(len(precincts), np.nan)
    defaults = {
        "name": "Test election",
        "date": dt.date(2026, 11, 3),
        "timezone": "America/New_York",
        "polls_open": dt.time(7),
        "polls_close": dt.time(20),
        "precinct_label": "division",
    }
    return Election(
        slug="test",
        setup=Setup(**defaults | setup),
        precincts=precincts,
        mail=Mail.unknown(len(precincts)),
        history={"2022 general": PastTurnout(np.zeros(len(precincts)) + turnout, unknown)},
    )
