"""What estimates are scored against: the results, and last time's turnout."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.elections.election import Election, Results
from app.elections.labels import year_and_kind
from app.estimates.comparisons import Comparisons
from app.estimates.figures import known_total
from model.arrays import FloatArray


@dataclass(frozen=True, eq=False)
class Truth:
    """A precinct with no result is NaN, and so is its ward; in the city it counts as average."""

    precincts: FloatArray
    wards: FloatArray
    city: int
    city_by_minute: dict[int, int]

    @classmethod
    def of(cls, election: Election, results: Results) -> Self | None:
        """None unless nine precincts in ten have a result, and somebody voted."""
        city = _city_total(results.turnout)
        if not city:
            return None
        hourly = {minute: _city_total(counts) for minute, counts in sorted(results.hourly.items())}
        known = {minute: total for minute, total in hourly.items() if total}
        return cls(results.turnout, election.by_ward(results.turnout), city, known)

    @property
    def missing(self) -> int:
        return int(np.isnan(self.precincts).sum())


def _city_total(counts: FloatArray) -> int | None:
    return known_total(counts) and round(np.nanmean(counts) * len(counts))


@dataclass(frozen=True, eq=False)
class LastTime:
    election: str
    ballots: FloatArray  # by precinct
    precincts: FloatArray  # the in-person voters who would match them, given today's mail

    @classmethod
    def of(cls, election: Election) -> Self | None:
        """The first election that the organizer compares with, or else the latest of its kind."""
        kind = election.setup.kind
        latest_first = sorted(election.history, key=year_and_kind, reverse=True)
        alike_first = sorted(latest_first, key=lambda label: year_and_kind(label)[1] != kind)
        for label in (*election.setup.compare_with, *alike_first):
            comparisons = Comparisons(election.with_setup(compare_with=[label]))
            if label in comparisons.past:
                ballots = comparisons.past[label]
                return cls(label, ballots, ballots - comparisons.expected_mail)
        return None
