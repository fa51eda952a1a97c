"""The multivariate normal prior of the precincts' log shares of the final count.

Its covariance is factors + a ward effect + a variance per precinct, and is never formed.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import FloatArray, IntArray
from model.inputs import Place
from model.standard.history import Prediction, predict
from model.standard.mail import log_shares_in_person
from model.standard.neighbours import neighbour_factors

MOST_FACTORS = 20
TRAITS = 4
HET = 0
EL = 1
ES = 0.2
_PRECINCTS_PER_FACTOR = 8
_RECENT_ELECTIONS = 8
# How the between-ward variance of history's novelty is dealt out. The parts exceed one because
# a reported ward's novelty is also read as a swing along the factors.
_WARD_PART, _NEIGHBOUR_PART = 0.4, 2.0
_SIZE_SD = 0.08  # of the exponent by which today stretches differences in size
_MAIL_SD = 0.3  # of the exponent on the share left to vote in person
_ROLL_SD, _MOST_ROLL_WEIGHT = 0.15, 0.4
_VARIANCE_FROM_ROLL, _VARIANCE_FROM_NOTHING = 0.3**2, 0.5**2
_LEAST_VARIANCE = 0.02**2
_ROLL_PER_VOTER = 1.4  # against the largest past turnout, where the roll is unknown
_UNKNOWN_SIZE = 300.0


@dataclass(frozen=True, eq=False)
class Prior:
    ward: IntArray
    log_share: FloatArray
    # Families of factors, each (precincts, factors) with standard normal coefficients.
    # The day's reports rescale each family as a whole.
    factors: tuple[FloatArray, ...]
    traits: FloatArray  # (precincts, traits), standardized: what voters' hours may depend on
    ward_variance: float
    local_variance: float  # of the ward and neighbour effects together
    own_variance: FloatArray
    ceiling: FloatArray  # infinite where unknown
    city_log_count: float
    city_log_sd: float
    elasticity: FloatArray  # how each log share grows with the city's log count

    def given_city(self, log_count: float) -> Self:
        surprise = np.clip(log_count - self.city_log_count, -1, 1)
        return replace(self, log_share=self.log_share + EL * surprise * self.elasticity)


def precinct_prior(place: Place) -> Prior:
    past = predict(place) or _without_history(place)
    log_count, newcomer_variance = _size_newcomers(place, past.log_count)
    has_history = np.isfinite(past.log_count)
    errors = past.errors * has_history[:, None]
    errors = errors - errors.mean(axis=0)

    novelty, wards_variance = _novelty(place, past, errors, log_count)
    own_variance = novelty + np.where(has_history, past.gap_variance, newcomer_variance)
    swings = _leading_factors(errors * np.sqrt(past.relevance), novelty)
    size = log_count - log_count.mean()
    traits = np.column_stack([swings[:, :TRAITS], _SIZE_SD * size])
    neighbours = neighbour_factors(place, traits)
    neighbours *= (novelty / novelty.mean())[:, None] ** HET
    factors = [swings, np.sqrt(_NEIGHBOUR_PART * wards_variance) * neighbours]
    elasticity = past.elasticity * has_history
    known_causes = [_SIZE_SD * size, ES * elasticity]

    registered = np.where(place.registered > 0, place.registered, np.nan)
    if np.isfinite(registered).any() and has_history.any():
        shift, surprise = _roll_surprise(np.log(registered) - log_count, swings, novelty.mean())
        log_count = log_count + shift
        known_causes.append(_ROLL_SD * surprise)

    city_log_count, city_log_sd = past.city_log_count, past.city_log_sd
    if in_person := log_shares_in_person(place, _electorate(place, log_count)):
        left = np.log(np.average(np.exp(in_person[0]), weights=np.exp(log_count)))
        city_log_count, city_log_sd = city_log_count + left, np.hypot(city_log_sd, left / 2)
        log_count = log_count + in_person[0]
        known_causes += [_MAIL_SD * measure for measure in in_person]
        traits = np.column_stack([traits, in_person[0]])

    share = np.exp(log_count) / np.exp(log_count).sum()
    traits = traits - share @ traits
    return Prior(
        ward=place.ward,
        log_share=np.log(share),
        factors=tuple(f - share @ f for f in (*factors, np.column_stack(known_causes))),
        traits=traits / np.maximum(traits.std(axis=0), 1e-6),
        ward_variance=_WARD_PART * wards_variance,
        local_variance=(_WARD_PART + _NEIGHBOUR_PART) * wards_variance,
        own_variance=own_variance,
        ceiling=_ceiling(place),
        city_log_count=city_log_count,
        city_log_sd=city_log_sd,
        elasticity=elasticity - share @ elasticity,
    )


def _without_history(place: Place) -> Prediction:
    registered = place.registered[place.registered > 0]
    voters = registered.mean() * 0.4 if len(registered) else _UNKNOWN_SIZE
    return Prediction(
        log_count=np.full(place.precinct_count, np.nan),
        gap_variance=np.zeros(place.precinct_count),
        variance=_VARIANCE_FROM_ROLL,
        errors=np.zeros((place.precinct_count, 0)),
        relevance=np.zeros(0),
        city_log_count=float(np.log(voters * place.precinct_count)),
        city_log_sd=0.8 if len(registered) else 3.0,
        elasticity=np.zeros(place.precinct_count),
    )


def _size_newcomers(place: Place, log_count: FloatArray) -> tuple[FloatArray, FloatArray]:
    """A precinct without history is sized by its roll, or else like the rest of its ward."""
    has_history, has_roll = np.isfinite(log_count), place.registered > 0
    log_roll = np.log(np.where(has_roll, place.registered, np.nan))
    if (has_history & has_roll).any() or not has_history.any():
        rates = _ward_means(log_count - log_roll, place, otherwise=np.log(0.4))
        log_count = np.where(has_history, log_count, log_roll + rates)
    variance = np.where(np.isfinite(log_count), _VARIANCE_FROM_ROLL / 3, _VARIANCE_FROM_NOTHING)
    usual = _ward_means(log_count, place, otherwise=np.log(_UNKNOWN_SIZE))
    # Nobody on the roll, or nobody at any of several elections: an airport or a park.
    deserted = (place.registered == 0) | (~has_roll & ((place.past.turnout == 0).sum(axis=1) > 1))
    return np.where(np.isfinite(log_count), log_count, np.where(deserted, 0, usual)), variance


def _ward_means(values: FloatArray, place: Place, otherwise: float) -> FloatArray:
    known = np.isfinite(values)
    overall = values[known].mean() if known.any() else otherwise
    sums = np.bincount(place.ward, np.where(known, values, 0)) + overall
    means: FloatArray = sums / (np.bincount(place.ward, known) + 1)
    return means[place.ward]


def _leading_factors(errors: FloatArray, variance: FloatArray) -> FloatArray:
    """Principal components, with noisy precincts given less say."""
    scaled = errors / np.sqrt(variance)[:, None]
    count = min(MOST_FACTORS, len(errors) // _PRECINCTS_PER_FACTOR)
    factors: FloatArray = errors @ np.linalg.eigh(scaled.T @ scaled)[1][:, ::-1][:, :count]
    return factors


def _novelty(
    place: Place, past: Prediction, errors: FloatArray, log_count: FloatArray
) -> tuple[FloatArray, float]:
    """What recent elections did that no factor from before them could have explained.

    Returns its variance within wards, by precinct, and its variance between wards.
    """
    elections, sizes = errors.shape[1], np.bincount(place.ward)
    # One imagined election steadies a short history, and stands in for none.
    within = [np.full(place.precinct_count, past.variance * 0.5)]
    between = [past.variance * 0.2]
    for election in range(max(1, elections - _RECENT_ELECTIONS), elections):
        earlier = errors[:, :election] * np.sqrt(past.relevance[:election])
        novel = _unexplained(errors[:, election], _leading_factors(earlier, np.ones(len(errors))))
        means = np.bincount(place.ward, novel) / sizes
        within.append(
            (novel - means[place.ward]) ** 2 * (sizes / np.maximum(sizes - 1, 1))[place.ward]
        )
        between.append(float(means**2 @ sizes / sizes.sum()))
    # Small precincts are noisier; each precinct's own record is weighed against that rule.
    seen = np.mean(within, axis=0)
    smallness = 1 + np.exp(np.median(log_count) - log_count).clip(max=10)
    by_size = smallness * np.mean(seen / smallness)
    trust = (len(within) - 1) / (len(within) - 1 + _RECENT_ELECTIONS)
    own = trust * seen + (1 - trust) * by_size
    return np.maximum(own, _LEAST_VARIANCE), max(float(np.mean(between)), _LEAST_VARIANCE)


def _unexplained(values: FloatArray, factors: FloatArray) -> FloatArray:
    gram = factors.T @ factors + 1e-9 * np.eye(factors.shape[1])
    rest: FloatArray = values - factors @ np.linalg.solve(gram, factors.T @ values)
    return rest


def _roll_surprise(
    log_roll_per_voter: FloatArray, swings: FloatArray, own_variance: float
) -> tuple[FloatArray, FloatArray]:
    """A roll that is long for a precinct of its sort means new homes or new lines.

    Returns the shift that this earns, and the whole departure, for the reports to weigh.
    """
    departure = np.nan_to_num(log_roll_per_voter - np.nanmedian(log_roll_per_voter)).clip(-2, 2)
    odd = _unexplained(departure - departure.mean(), swings)
    return min(_MOST_ROLL_WEIGHT, 0.25 * own_variance / max(odd.var(), 1e-9)) * odd, departure


def _electorate(place: Place, log_count: FloatArray) -> FloatArray:
    """The roll where it is known, and a guess at it elsewhere."""
    count = np.exp(log_count)
    mailed = np.nansum(np.fmax(place.mail_sent, place.mail_returned))
    most = max(np.nansum(place.past.turnout, axis=0).max(initial=count.sum()), mailed)
    guess = count / count.sum() * most * _ROLL_PER_VOTER
    return np.where(place.registered > 0, place.registered, guess)


def _ceiling(place: Place) -> FloatArray:
    """The roll, unless the place's own turnout has shown that its rolls are no limit."""
    recent = np.nan_to_num(place.past.turnout[:, -4:]).max(axis=1, initial=0)
    listed, exceeded = place.registered > 0, recent > place.registered
    if exceeded.sum() > 0.05 * listed.sum():
        return np.full(place.precinct_count, np.inf)
    return np.where(listed & ~exceeded, place.registered, np.inf)
