"""What an election already holds, in a few totals."""

from dataclasses import dataclass

import numpy as np

from app.elections.election import Election, Results
from app.elections.labels import year_and_kind
from app.files.layout import ROLE_NAMES, ROLLS
from model.arrays import FloatArray


@dataclass(frozen=True)
class Total:
    count: int
    precincts: int  # that have a count; none where it is unknown

    @classmethod
    def of(cls, counts: FloatArray) -> "Total":
        return cls(round(np.nansum(counts)), int(np.isfinite(counts).sum()))


def history_summary(election: Election) -> dict[str, tuple[Total, Total]]:
    """All ballots and those not cast in person, by past election, the latest first."""
    labels = sorted(election.history, key=year_and_kind, reverse=True)
    past = (election.history[label] for label in labels)
    return {k: (Total.of(v.turnout), Total.of(v.mail)) for k, v in zip(labels, past, strict=True)}


def mail_summary(election: Election) -> dict[str, Total]:
    columns = zip(ROLLS, vars(election.mail).values(), strict=True)
    return {ROLE_NAMES[role]: Total.of(counts) for role, counts in columns}


def results_summary(results: Results | None) -> Total | None:
    return Total.of(results.turnout) if results else None
