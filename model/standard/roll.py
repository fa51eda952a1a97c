"""What the roll of registered voters adds: sizes for newcomers, news of change, a ceiling."""

import numpy as np

from model.arrays import FloatArray
from model.inputs import Place
from model.standard.spread import unexplained

USUAL_TURNOUT = 0.4
UNKNOWN_SIZE = 300.0
_NEWCOMER_SD_WITH_ROLL, _NEWCOMER_SD = 0.17, 0.5
_MOST_ROLL_WEIGHT = 0.4
_ROLL_PER_VOTER = 1.4  # against the largest past turnout, where the roll is unknown


def size_newcomers(place: Place, log_count: FloatArray) -> tuple[FloatArray, FloatArray]:
    """A precinct without history is sized by its roll, or else like the rest of its ward."""
    has_history, has_roll = np.isfinite(log_count), place.registered > 0
    log_roll = np.log(np.where(has_roll, place.registered, np.nan))
    if (has_history & has_roll).any() or not has_history.any():
        rates = _ward_means(log_count - log_roll, place, otherwise=np.log(USUAL_TURNOUT))
        log_count = np.where(has_history, log_count, log_roll + rates)
    variance = np.where(np.isfinite(log_count), _NEWCOMER_SD_WITH_ROLL, _NEWCOMER_SD) ** 2
    usual = _ward_means(log_count, place, otherwise=np.log(UNKNOWN_SIZE))
    # Nobody on the roll, or nobody at any of several elections: an airport or a park.
    deserted = (place.registered == 0) | (~has_roll & ((place.past.turnout == 0).sum(axis=1) > 1))
    return np.where(np.isfinite(log_count), log_count, np.where(deserted, 0, usual)), variance


def roll_surprise(
    log_roll_per_voter: FloatArray, swings: FloatArray, own_variance: float
) -> tuple[FloatArray, FloatArray]:
    """A roll that is long for a precinct of its sort means new homes or new lines.

    Returns the shift that this earns, and the whole departure, for the reports to weigh.
    """
    departure = np.nan_to_num(log_roll_per_voter - np.nanmedian(log_roll_per_voter)).clip(-2, 2)
    odd = unexplained(departure - departure.mean(), swings)
    return min(_MOST_ROLL_WEIGHT, 0.25 * own_variance / max(odd.var(), 1e-9)) * odd, departure


def electorate(place: Place, log_count: FloatArray) -> FloatArray:
    """The roll where it is known, and a guess at it elsewhere."""
    count = np.exp(log_count)
    mailed = np.nansum(np.fmax(place.mail_sent, place.mail_returned))
    most = max(np.nansum(place.past.turnout, axis=0).max(initial=count.sum()), mailed)
    guess = count / count.sum() * most * _ROLL_PER_VOTER
    return np.where(place.registered > 0, place.registered, guess)


def ceiling(place: Place) -> FloatArray:
    """The roll, unless the place's own turnout has shown that its rolls are no limit."""
    recent = np.nan_to_num(place.past.turnout[:, -4:]).max(axis=1, initial=0)
    listed, exceeded = place.registered > 0, recent > place.registered
    if exceeded.sum() > 0.05 * listed.sum():
        return np.full(place.precinct_count, np.inf)
    return np.where(listed & ~exceeded, place.registered, np.inf)


def _ward_means(values: FloatArray, place: Place, otherwise: float) -> FloatArray:
    known = np.isfinite(values)
    overall = values[known].mean() if known.any() else otherwise
    sums = np.bincount(place.ward, np.where(known, values, 0)) + overall
    means: FloatArray = sums / (np.bincount(place.ward, known) + 1)
    return means[place.ward]
