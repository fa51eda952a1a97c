"""Who lives in each precinct, and how many of them vote in one election.

Each registered voter votes with a probability whose log-odds add up the election's draw, the
precinct's habit, the election's appeal to each trait (income, age and so on), a ward's local race
and the precinct's own luck.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Place

# Standard deviations, in log-odds of voting.
TRAIT_APPEAL = np.array([0.17, 0.13, 0.09, 0.07, 0.05, 0.04])
WARD_RACE = 0.06
PRECINCT_LUCK = 0.08
CITY_MOOD = 0.25
DRIFT_IN_A_YEAR = 0.05


@dataclass(frozen=True, eq=False)
class Electorate:
    ward: IntArray
    position: FloatArray | None
    registered: IntArray
    habit: FloatArray  # log-odds of voting in an ordinary election of the coming kind
    traits: FloatArray  # (precincts, traits), standardized
    by_mail: FloatArray  # the share of its voters who do not come in person

    def chance_of_voting(self, rng: np.random.Generator, swing: FloatArray | float) -> FloatArray:
        """Draw one election's appeal, with `swing` added to the log-odds."""
        return logistic(
            self.habit
            + swing
            + rng.normal(0, CITY_MOOD)
            + self.traits @ rng.normal(0, TRAIT_APPEAL)
            + rng.normal(0, WARD_RACE, self.ward.max() + 1)[self.ward]
            + rng.normal(0, PRECINCT_LUCK, len(self.ward))
        )

    def after(self, rng: np.random.Generator, years: float) -> Self:
        """Neighbourhoods drift, in their habits and their size."""
        change = DRIFT_IN_A_YEAR * np.sqrt(years) * patterns(rng, self.ward, self.position, 2)
        registered = np.round(self.registered * np.exp(0.4 * change[:, 1])).astype(np.int64)
        return replace(self, habit=self.habit + change[:, 0], registered=registered)


@dataclass(frozen=True, eq=False, kw_only=True)
class SimulatedPlace(Place):
    """A place whose electorate is known, because its history was drawn from it."""

    electorate: Electorate


def electorate_of(rng: np.random.Generator, place: Place) -> Electorate:
    """A simulated place's own electorate, or one invented to fit a real place's records."""
    if isinstance(place, SimulatedPlace):
        return place.electorate
    usual = _usual_turnout(place)
    rate = _typical(usual / np.maximum(place.registered, 1), otherwise=0.45)
    usual = np.where(np.isnan(usual), rate * place.registered, usual)
    usual = np.where(np.isnan(usual), _typical(usual, otherwise=300), usual)
    registered = np.where(np.isnan(place.registered), usual / rate, place.registered)
    chance = np.clip(usual / np.maximum(registered, 1), 0.02, 0.9)
    mail = np.where(np.isnan(place.mail_returned), 0.85 * place.mail_sent, place.mail_returned)
    by_mail = np.clip(mail / np.maximum(usual, 1), 0, 0.85)
    return Electorate(
        ward=place.ward,
        position=place.position,
        registered=np.round(registered).astype(np.int64),
        habit=np.log(chance / (1 - chance)),
        traits=patterns(rng, place.ward, place.position, len(TRAIT_APPEAL)),
        by_mail=np.where(np.isnan(by_mail), _typical(by_mail, otherwise=0), by_mail),
    )


def _usual_turnout(place: Place) -> FloatArray:
    """Mean past turnout, mostly that of recent elections of today's kind; NaN without any."""
    past = place.past
    alike = np.where([kind == place.kind for kind in past.kind], 1, 0.05)
    weight = alike * 0.7 ** (place.year - past.year) * np.isfinite(past.turnout)
    with np.errstate(invalid="ignore"):
        usual: FloatArray = np.nansum(weight * past.turnout, axis=1) / weight.sum(axis=1)
    return usual


def _typical(values: FloatArray, otherwise: float) -> float:
    known = values[values > 0]
    return float(np.median(known)) if len(known) else otherwise


def patterns(
    rng: np.random.Generator, ward: IntArray, position: FloatArray | None, count: int
) -> FloatArray:
    """`count` columns of about unit variance, alike in nearby precincts and within a ward."""
    own = rng.normal(size=(len(ward), count))
    by_ward = rng.normal(size=(ward.max() + 1, count))[ward]
    if position is None:
        return 0.85 * by_ward + 0.5 * own
    position = np.nan_to_num(position)
    # A sum of random plane waves is a smooth field; these span about a fifth of the city.
    waves = rng.normal(0, 1.6 / max(position.std(), 1e-6), (2, count * 16))
    ripples = np.cos(position @ waves + rng.uniform(0, 2 * np.pi, count * 16))
    smooth = ripples.reshape(len(ward), count, 16).sum(axis=2) / np.sqrt(8)
    mixed: FloatArray = 0.85 * smooth + 0.35 * by_ward + 0.4 * own
    return mixed


def logistic(log_odds: FloatArray) -> FloatArray:
    chance: FloatArray = 1 / (1 + np.exp(-log_odds))
    return chance
