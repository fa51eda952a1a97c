"""An election as the arrays that the model reads."""

import numpy as np

from app.elections.election import Election
from app.elections.labels import fractional_year, year_and_kind
from model.arrays import FloatArray
from model.inputs import PastDay, PastElections, Place

KM_PER_DEGREE = 111.2


def place_of(election: Election) -> Place:
    setup = election.setup
    return Place(
        ward=election.ward_of_precinct,
        position=_positions(election) if election.has_map else None,
        past=_past_elections(election),
        registered=election.mail.registered,
        mail_sent=election.mail.sent,
        mail_returned=election.mail.returned,
        year=fractional_year(setup.date.year, setup.date.month),
        kind=setup.kind,
        opens=setup.opens / 60,
        closes=setup.closes / 60,
        past_days=tuple(
            PastDay(hour=points[:, 0] / 60, share=points[:, 1])
            for points in (np.array(day) for _, day in sorted(election.past_days.items()))
        ),
    )


def _past_elections(election: Election) -> PastElections:
    dated = sorted((*year_and_kind(label), label) for label in election.history)
    past = [election.history[label] for _, _, label in dated]
    shape = (len(past), len(election.precincts))
    return PastElections(
        year=np.array([year for year, _, _ in dated]),
        kind=tuple(kind for _, kind, _ in dated),
        turnout=np.reshape([one.turnout for one in past], shape).T,
        mail=np.reshape([one.mail for one in past], shape).T,
    )


def _positions(election: Election) -> FloatArray:
    import shapely

    boundaries = np.array([precinct.boundary for precinct in election.precincts], dtype=object)
    centres = shapely.centroid(shapely.from_wkb(boundaries))
    degrees = np.column_stack([shapely.get_x(centres), shapely.get_y(centres)])
    middle = np.nanmean(degrees, axis=0)
    scale = KM_PER_DEGREE * np.array([np.cos(np.radians(middle[1])), 1.0])
    positions: FloatArray = (degrees - middle) * scale
    return positions
