"""Counts of missed intervals and of upsets, against what honest uncertainty would give.

Wards err together, so the yardstick is the same count taken in each joint replicate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from app.elections.election import Election
from app.estimates.archive import Snapshot
from app.estimates.scorecard.marks import Final, reordered
from app.estimates.scorecard.truth import Truth
from model import scores, upsets
from model.arrays import FloatArray
from model.fit import QUANTILES, Band


@dataclass(frozen=True, eq=False)
class Surprises:
    seen: int
    out_of: int
    distribution: FloatArray  # the chances of 0, 1, 2, ... if the uncertainty is honest

    @classmethod
    def pooled(cls, days: Sequence[Self]) -> Self:
        """Different days err independently."""
        distribution = reduce(np.convolve, [day.distribution for day in days])
        return cls(sum(day.seen for day in days), sum(day.out_of for day in days), distribution)

    @property
    def expected(self) -> float:
        return float(self.distribution @ np.arange(len(self.distribution)))

    @property
    def certain(self) -> bool:
        """Nothing was in doubt and nothing went wrong, so there was no test."""
        return self.seen == 0 and self.expected < 0.05

    @property
    def usual(self) -> tuple[int, int]:
        """The fewest and the most that pass the test."""
        edge = upsets.SIGNIFICANCE / 2
        fewest = np.argmax(self.distribution.cumsum().round(12) > edge)
        beyond = np.argmax(self.distribution[::-1].cumsum().round(12) > edge)
        return int(fewest), int(len(self.distribution) - 1 - beyond)

    @property
    def tails(self) -> upsets.Tails:
        return upsets.tails(self.distribution, self.seen)

    @property
    def verdict(self) -> upsets.Verdict:
        return upsets.verdict(self.tails)


def missed_intervals(
    election: Election, closing: Snapshot, final: Final, truth: Truth
) -> dict[int, Surprises]:
    """For each level, the wards whose interval missed."""
    known = np.isfinite(truth.wards) & np.isfinite(final.wards.estimate)
    if closing.at_close is None or not known.any():
        return {}
    replicates = reordered(closing.at_close.ward_replicates, _wards(closing), election.wards)
    replicates = replicates[:, known]
    own = Band(final.wards.estimate[known], np.quantile(replicates, QUANTILES, axis=0))
    missed = {}
    for level in scores.LEVELS:
        low, high = scores.interval(final.wards, level)
        seen = int(np.sum((truth.wards < low) | (truth.wards > high)))
        low, high = scores.interval(own, level)
        counts = np.sum((replicates < low) | (replicates > high), axis=1)
        missed[level] = Surprises(seen, int(known.sum()), np.bincount(counts) / len(counts))
    return missed


@dataclass(frozen=True, eq=False)
class Calls:
    """One estimate's chances of beating each past election, against what happened."""

    wards: upsets.Upsets
    surprises: Surprises

    @classmethod
    def of(cls, election: Election, snapshot: Snapshot, truth: Truth) -> Self | None:
        if snapshot.at_close is None or not snapshot.races:
            return None
        counted = reordered(truth.wards, election.wards, _wards(snapshot))
        needed = np.array([race.in_person_needed for race in snapshot.races])
        known = np.isfinite(counted - needed)
        if not known.any():
            return None
        # Results hold no mail count, so replicates and truth must both take it as expected.
        # Doubt about the mail on one side only would look like padding.
        beats = (snapshot.at_close.ward_replicates[:, None] > needed)[:, known]
        test = upsets.Upsets.of(beats.mean(axis=0), (counted > needed)[known])
        return cls(test, Surprises(test.seen, len(test.chance), upsets.joint_distribution(beats)))


def _wards(snapshot: Snapshot) -> list[str]:
    return [ward["ward"] for ward in snapshot.document["wards"]]
