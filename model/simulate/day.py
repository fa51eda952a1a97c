"""A simulated election day: who votes when, and which of them send a report."""

from dataclasses import dataclass

import numpy as np

from model.arrays import BoolArray, FloatArray, IntArray
from model.inputs import Place, Reports
from model.simulate.arrivals import arrival_shares, storm_survival, with_quirks
from model.simulate.electorate import electorate_of, patterns
from model.simulate.reporting import Polls, mistype, sending_delay

STEPS_IN_AN_HOUR = 12
REPORTERS_MOOD = 0.12  # s.d. in log-odds of voting, per unit of log keenness to report


@dataclass(frozen=True)
class Scenario:
    swing: float = 0.0  # s.d. in log-odds of a pattern new to history, strongest among reporters
    storm: bool = False  # most of the last hours' voters stay at home
    typos: float = 0.03
    one_side: bool = False  # only a third of the city, all on one side, hears of the tracker
    # As on real days, wards keep their own hours, the last hour is fickle, and the sort of
    # people who report have a mood of their own.
    quirks: bool = False


SCENARIOS = {
    "tame": Scenario(),
    "usual": Scenario(quirks=True),
    "swing": Scenario(quirks=True, swing=0.25),
    "storm": Scenario(quirks=True, storm=True),
    "typos": Scenario(quirks=True, typos=0.1),
    "one side": Scenario(quirks=True, one_side=True),
}


@dataclass(frozen=True, eq=False)
class Day:
    reports: Reports  # in order of hour, which is a whole minute
    delay: FloatArray  # hours from each report's stated time until it was sent
    wrong: BoolArray  # which reports hold a typo
    polls: Polls

    @property
    def final(self) -> FloatArray:
        """Each precinct's true in-person count at closing."""
        return self.polls.voted[:, -1].astype(np.float64)

    def count_by(self, hour: float) -> FloatArray:
        """Each precinct's true count at `hour`."""
        return self.polls.count_by(hour)

    def sent_by(self, hour: float) -> Reports:
        """The reports that a live estimate at `hour` would have."""
        sent, reports = self.reports.hour + self.delay <= hour, self.reports
        return Reports(
            reports.precinct[sent], reports.hour[sent], reports.number[sent], reports.vouched[sent]
        )


def simulate_day(
    rng: np.random.Generator,
    place: Place,
    reports: int = 800,
    scenario: Scenario = SCENARIOS["tame"],
) -> Day:
    """A new election day in any place, real or simulated. Each call draws another turnout."""
    voters = electorate_of(rng, place)
    wards, precincts = place.ward_count, place.precinct_count
    # Spread so that the keenest 15% of wards send about 60% of the reports.
    keenness = 0.8 * voters.traits[:, 0] + rng.normal(0, 0.9, wards)[place.ward]
    unseen = 0.8 * patterns(rng, place.ward, place.position, 1)[:, 0] + 0.5 * keenness
    swing = scenario.swing * unseen
    if scenario.quirks:
        zeal = rng.normal(0, 0.7, precincts)
        keenness += zeal
        swing += rng.normal(0, REPORTERS_MOOD) * zeal
    chance = voters.chance_of_voting(rng, swing)
    in_person = rng.binomial(voters.registered, chance * (1 - voters.by_mail))

    steps = round((place.closes - place.opens) * STEPS_IN_AN_HOUR)
    hours = np.linspace(place.opens, place.closes, steps + 1)
    shares = arrival_shares(rng, place, hours, voters.traits)
    if scenario.quirks:
        shares = with_quirks(rng, place, hours, shares)
    arrivals = rng.multinomial(in_person, shares)
    if scenario.storm:
        arrivals = rng.binomial(arrivals, storm_survival(rng, hours))
    reach = np.exp(keenness + rng.normal(0, 0.5, precincts))
    if scenario.one_side:
        reach *= _one_side(rng, place)
    voted: IntArray = np.pad(arrivals.cumsum(axis=1), ((0, 0), (1, 0)))
    polls = Polls(hours, voted, reach)

    sent, wrong = mistype(rng, polls.crowd(rng, reports), scenario.typos, place.ward)
    return Day(sent, sending_delay(rng, len(sent)), wrong, polls)


def _one_side(rng: np.random.Generator, place: Place) -> BoolArray:
    along = place.ward if place.position is None else place.position @ rng.normal(size=2)
    return along <= np.nanquantile(along, 1 / 3)
