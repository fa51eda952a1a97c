"""A simulated city: its map, its voters and the elections they have been through."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from model.inputs import PastElections, Place
from model.simulate.electorate import TRAIT_APPEAL, Electorate, SimulatedPlace, logistic, patterns

if TYPE_CHECKING:
    import shapely

MAIL_RETURNED = 0.85  # of the ballots sent


@dataclass(frozen=True, eq=False)
class City:
    place: Place
    outlines: tuple["shapely.Geometry", ...]  # a (multi)polygon per precinct, in km east and north


def simulate_city(
    rng: np.random.Generator,
    precincts: int = 600,
    wards: int = 24,
    past_elections: int = 12,
    *,
    year: int = 2026,
    mail: float = 0.2,
    past_mail: float | None = None,
) -> City:
    """A city on the eve of a general election, after a primary and a general in each past year.

    About `mail` of today's voters vote by mail, and `past_mail` (by default, as many) did before.
    Precincts are in order of ward.
    """
    import shapely

    from model.simulate.streets import draw_map

    if not 1 <= wards <= precincts:
        raise ValueError("a city needs a ward, and a precinct in each ward")
    outlines, ward = draw_map(rng, precincts, wards)
    position = shapely.get_coordinates(shapely.centroid(outlines))
    traits = patterns(rng, ward, position, len(TRAIT_APPEAL))
    habit, primary_habit, mail_habit = patterns(rng, ward, position, 3).T
    in_primaries = -0.9 + 0.12 * traits[:, 1] + 0.1 * primary_habit
    mail_odds = np.exp(0.45 * traits[:, 0] + 0.35 * mail_habit)
    past_mail = mail if past_mail is None else past_mail
    voters = Electorate(
        ward=ward,
        position=position,
        registered=np.round(rng.lognormal(np.log(620), 0.25, precincts)).astype(np.int64),
        habit=0.3 * traits[:, 0] + 0.25 * habit,
        traits=traits,
        by_mail=past_mail * mail_odds / (1 - past_mail + past_mail * mail_odds),
    )

    today = year + 0.85
    years = today - 0.5 * np.arange(past_elections, 0, -1)
    kinds = tuple("primary" if ago % 2 else "general" for ago in range(past_elections, 0, -1))
    turnout, mailed = np.empty((2, precincts, past_elections))
    for column, kind in enumerate(kinds):
        chance = voters.chance_of_voting(rng, in_primaries if kind == "primary" else 0.0)
        voted = rng.binomial(voters.registered, chance)
        turnout[:, column], mailed[:, column] = voted, rng.binomial(voted, voters.by_mail)
        voters = voters.after(rng, years=0.5)

    voters = replace(voters, by_mail=mail * mail_odds / (1 - mail + mail * mail_odds))
    asking = np.minimum(logistic(voters.habit) * voters.by_mail / MAIL_RETURNED, 1)
    sent = rng.binomial(voters.registered, asking)
    place = SimulatedPlace(
        ward=ward,
        position=position,
        past=PastElections(year=years, kind=kinds, turnout=turnout, mail=mailed),
        registered=voters.registered.astype(np.float64),
        mail_sent=sent.astype(np.float64),
        mail_returned=rng.binomial(sent, MAIL_RETURNED).astype(np.float64),
        year=today,
        kind="general",
        opens=7.0,
        closes=20.0,
        electorate=voters,
    )
    return City(place, outlines)
