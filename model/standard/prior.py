"""The multivariate normal prior of the precincts' log shares of the final count.

Its covariance is factors + a ward effect + a variance per precinct, and is never formed.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Place
from model.standard import roll, spread
from model.standard.history import Prediction, predict
from model.standard.mail import left_in_person
from model.standard.neighbours import neighbour_factors

TRAITS = 4
# How the between-ward variance of history's novelty is dealt out. The parts exceed one because
# novelty is measured after a fit to the whole city, and today only part of it will report.
_WARD_PART, _NEIGHBOUR_PART = 0.4, 2.0
# Standard deviations of the exponents on a precinct's size, its elasticity and its roll.
_SIZE_SD, _ELASTICITY_SD, _ROLL_SD = 0.08, 0.2, 0.15
_SD_WITHOUT_HISTORY = 0.3


@dataclass(frozen=True, eq=False)
class Prior:
    ward: IntArray
    log_share: FloatArray
    # Families of factors, each (precincts, factors) with standard normal coefficients: history's
    # swings, neighbours, and then known causes. The day's reports rescale each family as a whole.
    factors: tuple[FloatArray, ...]
    traits: FloatArray  # (precincts, traits), standardized: what voters' hours may depend on
    ward_variance: FloatArray
    ward_freedom: float
    own_variance: FloatArray
    ceiling: FloatArray  # infinite where unknown
    city_log_count: float
    city_log_sd: float
    elasticity: FloatArray  # how each log share grows with the city's log count
    calming: float  # history's errors shrink with this power of the city's count

    @property
    def local_variance(self) -> FloatArray:
        """Of each precinct's ward and neighbour effects together."""
        return self.ward_variance[self.ward] * (1 + _NEIGHBOUR_PART / _WARD_PART)

    def given_city(self, log_count: float) -> Self:
        """A bigger election than expected draws other voters, and strays less."""
        surprise = np.clip(log_count - self.city_log_count, -1, 1)
        wider = np.exp(-self.calming * surprise)
        swings, neighbours, *causes = self.factors
        return replace(
            self,
            log_share=self.log_share + surprise * self.elasticity,
            factors=(wider * swings, wider * neighbours, *causes),
            ward_variance=wider**2 * self.ward_variance,
            own_variance=wider**2 * self.own_variance,
        )


def precinct_prior(place: Place) -> Prior:
    past = predict(place) or _without_history(place)
    has_history = np.isfinite(past.log_count)
    log_count, newcomer_variance = roll.size_newcomers(place, past.log_count)
    novelty = spread.novelty(place.ward, past, log_count)

    swings = spread.leading_factors(past.errors * np.sqrt(past.relevance), novelty.within_wards)
    size = _SIZE_SD * (log_count - log_count.mean())
    traits = np.column_stack([swings[:, :TRAITS], size])
    neighbours = neighbour_factors(place, traits)
    neighbours *= np.sqrt(_NEIGHBOUR_PART * novelty.between_wards[place.ward, None])
    elasticity = past.elasticity * has_history
    causes = [size, _ELASTICITY_SD * elasticity]

    if (place.registered > 0).any() and has_history.any():
        log_roll = np.log(np.where(place.registered > 0, place.registered, np.nan))
        shift, surprise = roll.roll_surprise(
            log_roll - log_count, swings, novelty.within_wards.mean()
        )
        log_count = log_count + shift
        causes.append(_ROLL_SD * surprise)

    city_log_count, city_log_sd = past.city_log_count, past.city_log_sd
    if mail := left_in_person(place, roll.electorate(place, log_count), log_count):
        shift, corrections = mail
        left = np.log(np.average(np.exp(shift), weights=np.exp(log_count)))
        city_log_count, city_log_sd = city_log_count + left, np.hypot(city_log_sd, left / 2)
        log_count = log_count + shift
        causes += corrections
        traits = np.column_stack([traits, shift])

    share = np.exp(log_count) / np.exp(log_count).sum()
    traits = traits - share @ traits
    unknown = np.where(has_history, past.gap_variance, newcomer_variance)
    return Prior(
        ward=place.ward,
        log_share=np.log(share),
        factors=tuple(f - share @ f for f in (swings, neighbours, np.column_stack(causes))),
        traits=traits / np.maximum(traits.std(axis=0), 1e-6),
        ward_variance=_WARD_PART * novelty.between_wards,
        ward_freedom=novelty.ward_freedom,
        own_variance=novelty.within_wards + unknown,
        ceiling=roll.ceiling(place),
        city_log_count=city_log_count,
        city_log_sd=city_log_sd,
        elasticity=elasticity - share @ elasticity,
        calming=past.calming,
    )


def _without_history(place: Place) -> Prediction:
    registered = place.registered[place.registered > 0]
    voters = registered.mean() * roll.USUAL_TURNOUT if len(registered) else roll.UNKNOWN_SIZE
    return Prediction(
        log_count=np.full(place.precinct_count, np.nan),
        gap_variance=np.zeros(place.precinct_count),
        variance=_SD_WITHOUT_HISTORY**2,
        errors=np.zeros((place.precinct_count, 0)),
        relevance=np.zeros(0),
        city_log_count=float(np.log(voters * place.precinct_count)),
        city_log_sd=0.8 if len(registered) else 3.0,
        elasticity=np.zeros(place.precinct_count),
        calming=0.0,
    )
