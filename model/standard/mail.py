"""How much of each precinct's electorate is left to vote in person."""

import numpy as np

from model.arrays import FloatArray
from model.inputs import Place

_LEAST_LEFT = 0.05
_SENT_TO_EVERYONE = 0.8  # above this share of the roll, being sent a ballot says nothing
_MEMORY_YEARS = 2.0


def log_shares_in_person(place: Place, electorate: FloatArray) -> list[FloatArray]:
    """One measure from today's mail ballots and one from history's, where known; best first."""
    measures = [_today(place, electorate), _in_the_past(place)]
    return [
        np.log(np.clip(1 - _fill_from_ward(by_mail, place), _LEAST_LEFT, 1))
        for by_mail in measures
        if (by_mail > 0).any()
    ]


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
