"""How much of each precinct's electorate is left to vote in person."""

import numpy as np

from model.arrays import FloatArray
from model.inputs import Place

_LEAST_LEFT = 0.05
_SENT_TO_EVERYONE = 0.8  # above this share of the roll, being sent a ballot says nothing
_MEMORY_YEARS = 2.0
_STRENGTH_SD, _PER_VOTER_SD = 0.3, 0.08  # of exponents


def left_in_person(
    place: Place, electorate: FloatArray, log_count: FloatArray
) -> tuple[FloatArray, list[FloatArray]] | None:
    """The expected log share left to vote in person, and factors by which reports may correct it.

    None if nobody is known to vote by mail.
    """
    today, before = _today(place, electorate), _in_the_past(place)
    factors = []
    if (before > 0).any():
        # Habits of voting by mail change fast, so those of the past count for half.
        left = _log_left(before, place)
        shift = (left + left.mean()) / 2
        factors.append(_STRENGTH_SD * left)
    if (today > 0).any():
        shift = _log_left(today, place)
        # On a quiet day, mail weighs against those who vote rather than against the whole roll.
        per_voter = _fill_from_ward(
            np.log((today * electorate + 5) / (np.exp(log_count) + 5)), place
        )
        factors += [_STRENGTH_SD * shift, _PER_VOTER_SD * per_voter]
    return (shift, factors) if factors else None


def _log_left(by_mail: FloatArray, place: Place) -> FloatArray:
    return np.log(np.clip(1 - _fill_from_ward(by_mail, place), _LEAST_LEFT, 1))


def _today(place: Place, electorate: FloatArray) -> FloatArray:
    sent, returned = place.mail_sent / electorate, place.mail_returned / electorate
    if (sent > 0).any() and np.nanmedian(sent) < _SENT_TO_EVERYONE:
        return np.fmax(sent, returned)
    return returned


def _in_the_past(place: Place) -> FloatArray:
    past = place.past
    known = np.isfinite(past.mail) & (past.turnout > 0)
    recency = np.exp((past.year - past.year.max(initial=0)) / _MEMORY_YEARS)
    by_mail, turnout = (np.where(known, count, 0) @ recency for count in (past.mail, past.turnout))
    share: FloatArray = by_mail / np.where(turnout > 0, turnout, np.nan)
    return share


def _fill_from_ward(share: FloatArray, place: Place) -> FloatArray:
    known = np.isfinite(share)
    sums = np.bincount(place.ward, np.where(known, share, 0)) + share[known].mean()
    return np.where(known, share, (sums / (np.bincount(place.ward, known) + 1))[place.ward])
