"""Today against past elections, like with like.

Where today's mail ballots are known, all ballots meet all ballots. Where they are not, but the
place has voted by mail before, in-person voters meet in-person voters.
"""

import numpy as np

from app.elections.election import Election
from app.estimates.document import Comparison, Figures, Interval
from app.estimates.estimate import Race
from app.estimates.figures import known_total
from model.arrays import FloatArray
from model.fit import Counts

# Beta priors on the share of mail ballots that will yet come back: of those still out on the
# day (most never do), and of all those sent when no returns have been counted.
_OUTSTANDING_RETURNED = (2, 5)
_SENT_RETURNED = (12, 2)


class Comparisons:
    def __init__(self, election: Election) -> None:
        self._election = election
        mail = election.mail
        self._returns_known = known_total(mail.returned) is not None
        self._returned = np.nan_to_num(mail.returned) * self._returns_known
        sent = np.nan_to_num(mail.sent) * (known_total(mail.sent) is not None)
        self._outstanding = np.maximum(sent - self._returned, 0)
        self._prior = _OUTSTANDING_RETURNED if self._returns_known else _SENT_RETURNED
        mail_known = self._returns_known or bool(sent.any())
        mail_before = any(np.nansum(past.mail) > 0 for past in election.history.values())
        self.basis = "in_person" if mail_before and not mail_known else "all"
        # Per precinct: today's mail ballots expected in the end, and each past election's count.
        self.expected_mail = self._returned + self._outstanding * self._prior[0] / sum(self._prior)
        self.past: dict[str, FloatArray] = {}
        self._totals: dict[str, int] = {}
        for label in election.setup.compare_with:
            self._add(label)

    def _add(self, label: str) -> None:
        election = self._election
        ballots = election.setup.ballots_cast.get(label)
        past = election.history.get(label)
        if past is None or np.isnan(past.turnout).mean() > 0.5 or not np.nansum(past.turnout):
            if ballots and self.basis == "all":
                self._totals[label] = ballots
            return
        counts = self._without_gaps(past.turnout)
        scale = ballots / counts.sum() if ballots else 1.0
        if self.basis == "in_person":
            counts = self._without_gaps(past.turnout - np.nan_to_num(past.mail))
        self._totals[label] = round(counts.sum() * scale)
        known_share = election.by_ward(1.0 - np.isnan(past.turnout)) / self._ward_sizes()
        self.past[label] = np.where(
            known_share[election.ward_of_precinct] >= 0.5, counts * scale, np.nan
        )

    def _ward_sizes(self) -> FloatArray:
        return self._election.by_ward(np.ones(len(self._election.precincts)))

    def _without_gaps(self, counts: FloatArray) -> FloatArray:
        """An unknown precinct is taken to be its ward's average, or else the city's."""
        election, gaps = self._election, np.isnan(counts)
        known = election.by_ward(1.0 - gaps)
        means = election.by_ward(np.nan_to_num(counts)) / np.maximum(known, 1)
        means[known == 0] = np.nanmean(counts)
        return np.where(gaps, means[election.ward_of_precinct], counts)

    def _ballots(self, at_close: Counts) -> FloatArray:
        """Replicates of each ward's final count on today's basis."""
        by_ward = self._election.by_ward
        share = np.random.default_rng(0).beta(*self._prior, (len(at_close.ward_replicates), 1))
        mail = by_ward(self._returned) + share * by_ward(self._outstanding)
        return at_close.ward_replicates + mail

    def races(self, at_close: Counts | None) -> tuple[Race, ...]:
        if at_close is None:
            return ()
        by_ward, ballots = self._election.by_ward, self._ballots(at_close)
        return tuple(
            Race(label, by_ward(past - self.expected_mail), (ballots > by_ward(past)).mean(axis=0))
            for label, past in self.past.items()
        )

    def citywide(self, at_close: Counts | None) -> list[Comparison]:
        ballots = None if at_close is None else self._ballots(at_close).sum(axis=1)
        return [
            Comparison(
                election=label,
                ballots=total,
                basis=self.basis,
                in_person_needed=max(0, round(total - self.expected_mail.sum())),
                chance=None if ballots is None else round(float(np.mean(ballots > total)), 3),
            )
            for label, total in self._totals.items()
        ]

    def all_ballots(self, total: Figures | None, at_close: Counts | None) -> Figures | None:
        if total is None or not self._returns_known:
            return None
        returned, so_far = round(self._returned.sum()), total["so_far"]
        final: Interval | None = None
        if at_close is not None and total["at_close"] is not None:
            estimate = total["at_close"]["estimate"] + round(self.expected_mail.sum())
            low, high = np.quantile(self._ballots(at_close).sum(axis=1), [0.025, 0.975])
            final = Interval(
                estimate=estimate, low=min(round(low), estimate), high=max(round(high), estimate)
            )
        return Figures(
            so_far=Interval(
                estimate=so_far["estimate"] + returned,
                low=so_far["low"] + returned,
                high=so_far["high"] + returned,
            ),
            at_close=final,
        )
