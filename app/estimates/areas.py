"""Wards and precincts as the public sees them: today's figures beside what was known before."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from app.elections.derived import per_election
from app.elections.election import Election
from app.estimates.comparisons import Comparisons
from app.estimates.document import Interval, PublicDocument
from model.arrays import FloatArray


@dataclass(frozen=True, slots=True)
class Known:
    """What needs no report. None where it is unknown."""

    precincts: int
    registered: float | None
    mail_sent: float | None
    mail_returned: float | None
    mail_expected: float  # by the end of the count
    past: dict[str, float]  # ballots by past election, on today's basis

    @property
    def mail_so_far(self) -> float:
        """Nothing where too few places have counts for mail to be part of today's basis."""
        return min(self.mail_returned or 0, self.mail_expected)


@dataclass(frozen=True, slots=True)
class Area:
    id: str
    ward: str
    known: Known
    so_far: Interval | None = None
    at_close: Interval | None = None
    reports: int | None = None
    chances: Mapping[str, float] = field(default_factory=dict)  # of passing each past election

    @property
    def ballots(self) -> float | None:
        """In person and by mail: at closing, or so far where there is no forecast."""
        if self.at_close:
            return self.at_close["estimate"] + self.known.mail_expected
        return self.so_far["estimate"] + self.known.mail_so_far if self.so_far else None

    @property
    def share_of_registered(self) -> float | None:
        return ratio(self.ballots, self.known.registered)

    def share_of(self, past_election: str) -> float | None:
        return ratio(self.ballots, self.known.past.get(past_election))

    def change_from(self, past_election: str) -> float | None:
        share = self.share_of(past_election)
        return None if share is None else share - 1


def ratio(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def ward_areas(election: Election, document: PublicDocument) -> list[Area]:
    figures = {one["ward"]: one for one in document["wards"]}
    return [
        Area(ward, ward, known, one["so_far"], one["at_close"], one["reports"], one["chances"])
        if (one := figures.get(ward))
        else Area(ward, ward, known)
        for ward, known in zip(election.wards, _known(election)[0], strict=True)
    ]


def precinct_areas(election: Election, document: PublicDocument, ward: str = "") -> list[Area]:
    """One ward's, or all. Their figures are the last batch's, and never have a report count."""
    figures = {one["precinct"]: one for one in document["precincts"]}
    return [
        Area(precinct.id, precinct.ward, known, one["so_far"], one["at_close"])
        if (one := figures.get(precinct.id))
        else Area(precinct.id, precinct.ward, known)
        for precinct, known in zip(election.precincts, _known(election)[1], strict=True)
        if ward in ("", precinct.ward)
    ]


def overall(wards: list[Area]) -> tuple[float | None, dict[str, float]]:
    """The share of registered voters, and each change from a past election, over all wards."""

    def share(wholes: list[float | None]) -> float | None:
        pairs = [(ward.ballots, whole) for ward, whole in zip(wards, wholes, strict=True)]
        known = [(part, whole) for part, whole in pairs if part is not None and whole]
        return ratio(sum(part for part, _ in known), sum(whole for _, whole in known))

    labels = {label for ward in wards for label in ward.known.past}
    shares = {label: share([ward.known.past.get(label) for ward in wards]) for label in labels}
    changes = {label: one - 1 for label, one in shares.items() if one is not None}
    return share([ward.known.registered for ward in wards]), changes


def wanting_reports(wards: list[Area], most: int = 6) -> list[Area]:
    """The wards with the most uncertainty for each report that they have sent."""

    def need(ward: Area) -> float:
        if ward.so_far is None or ward.reports is None:
            return 0
        return (ward.so_far["high"] - ward.so_far["low"]) / (1 + ward.reports)

    return sorted(filter(need, wards), key=need, reverse=True)[: min(most, len(wards) // 2)]


@per_election
def _known(election: Election) -> tuple[list[Known], list[Known]]:
    """For each ward, and for each precinct."""
    comparisons, mail = Comparisons(election), election.mail
    columns = [np.ones(len(election.precincts)), comparisons.expected_mail]
    columns += [mail.registered, mail.sent, mail.returned, *comparisons.past.values()]

    def rows(columns: list[FloatArray]) -> list[Known]:
        table = np.column_stack(columns)
        return [
            Known(
                int(size),
                registered,
                sent,
                returned,
                expected,
                {label: one for label, one in zip(comparisons.past, past, strict=True) if one},
            )
            for size, expected, registered, sent, returned, *past in np.where(
                np.isnan(table), np.array(None), table
            ).tolist()
        ]

    return rows([election.by_ward(column) for column in columns]), rows(columns)
