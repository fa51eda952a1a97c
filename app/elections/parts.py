"""The bulky parts of an election as the documents that the database keeps."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Precinct, Results
from app.elections.setup import Setup
from model.arrays import FloatArray


def _array(values: list[float | None]) -> FloatArray:
    return np.array(values, dtype=np.float64)


def parts_of(election: Election) -> dict[str, object]:
    return {
        "precincts": [
            (one.id, one.ward, one.name, one.boundary and b64encode(one.boundary).decode())
            for one in election.precincts
        ],
        "mail": vars(election.mail),
        "history": {label: vars(past) for label, past in election.history.items()},
        "past_days": election.past_days,
    }


def election_from(slug: str, setup: Setup, parts: dict[str, Any]) -> Election:
    return Election(
        slug=slug,
        setup=setup,
        precincts=tuple(
            Precinct(id_, ward, name, boundary and b64decode(boundary))
            for id_, ward, name, boundary in parts["precincts"]
        ),
        mail=Mail(**{name: _array(values) for name, values in parts["mail"].items()}),
        history={
            label: PastTurnout(_array(past["turnout"]), _array(past["mail"]))
            for label, past in parts["history"].items()
        },
        past_days={label: tuple(map(tuple, day)) for label, day in parts["past_days"].items()},
    )


def results_part(election: Election, results: Results) -> object:
    # With their own ids, so that they stay right if the precinct list is replaced.
    return {
        "precincts": list(election.precinct_index),
        "turnout": results.turnout,
        "hourly": list(results.hourly.items()),
    }


def results_from(election: Election, part: Any) -> Results:
    stored = {id_: index for index, id_ in enumerate(part["precincts"])}
    rows = [stored.get(precinct.id, -1) for precinct in election.precincts]
    return Results(
        turnout=_array([*part["turnout"], None])[rows],
        hourly={minute: _array([*counts, None])[rows] for minute, counts in part["hourly"]},
    )
