"""A finished day replayed for the backtest report: its scorecard, and what reports were worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.estimates.backtest import Summary, Trial
from app.estimates.document import Headline
from app.estimates.scorecard.card import Scorecard
from app.estimates.scorecard.marks import FORECAST_MINUTES, Final, Marks
from app.estimates.store import SNAPSHOT_MINUTES

FEWEST_DRAWN = 25
DRAWS = 8

Advance = Callable[[float], None]  # told each further share of the work that is done


@dataclass(frozen=True)
class Accuracy:
    """Mean errors at closing, in percent, from this many reports."""

    reports: int
    total_error: float
    ward_error: float
    precinct_error: float

    @classmethod
    def mean(cls, reports: int, scores: "Sequence[Marks | Accuracy]") -> Self:
        errors = [(one.total_error, one.ward_error, one.precinct_error) for one in scores]
        return cls(reports, *np.mean(errors, axis=0).tolist())


@dataclass(frozen=True, eq=False)
class Review:
    card: Scorecard
    scores: dict[str, Summary]  # by model
    growth: list[Accuracy]

    @classmethod
    def of(cls, trial: Trial, scores: dict[str, Summary], advance: Advance) -> Self:
        card = _replayed(trial, lambda share: advance(share / 2))
        return cls(card, scores, _growth(trial, lambda share: advance(share / 2)))


def _replayed(trial: Trial, advance: Advance) -> Scorecard:
    setup = trial.day.election.setup
    first = setup.opens - setup.opens % SNAPSHOT_MINUTES + SNAPSHOT_MINUTES
    minutes = range(first, setup.closes, SNAPSHOT_MINUTES)
    headlines = []
    for minute in minutes:
        document = trial.at(minute).document
        if total := document["total"]:
            as_of, counted = document["as_of"], document["reports"]["counted"]
            headlines.append(
                Headline(as_of=as_of, published_at=as_of, reports=counted, total=total)
            )
        advance(1 / len(minutes))
    snapshots = [trial.at(minute) for minute in FORECAST_MINUTES if minute in minutes]
    card = Scorecard.of(trial.day.election, trial.day.truth, [*snapshots, trial.closing], headlines)
    assert card is not None, "a trial always has a closing estimate"
    return card


def _growth(trial: Trial, advance: Advance) -> list[Accuracy]:
    """Errors from 25, 50, 100, ... of the day's reports, drawn at random, and then from all."""
    day, rng = trial.day, np.random.default_rng(0)
    distinct = {
        (one.precinct, one.minute, one.number): one for one in day.reports if one.standing.counts
    }
    reports = [distinct[facts] for facts in sorted(distinct)]
    counted = trial.closing.document["reports"]["counted"]
    sizes = [size for size in (FEWEST_DRAWN * 2**n for n in range(20)) if 1.1 * size < counted]
    # Each draw's larger samples hold its smaller ones, which steadies the comparison.
    orders = [rng.permutation(len(reports)) for _ in range(DRAWS)]
    growth = []
    for size in sizes:
        marks = []
        for order in orders:
            snapshot = trial.estimate([reports[i] for i in order[:size]], day.election.setup.closes)
            if final := Final.of(day.election, snapshot):
                marks.append(Marks.of(day.election, final, day.truth, None))
        if marks:
            growth.append(Accuracy.mean(size, marks))
        advance(1 / (len(sizes) + 1))
    advance(1 / (len(sizes) + 1))
    return [*growth, Accuracy.mean(counted, [trial.marks])]


def mean_growth(reviews: Sequence[Review]) -> list[Accuracy]:
    """At the sample sizes that every day reached, and then with all of each day's reports."""
    drawn = [{one.reports: one for one in review.growth[:-1]} for review in reviews]
    common = sorted(set.intersection(*map(set, drawn)))
    whole = [review.growth[-1] for review in reviews]
    return [
        *(Accuracy.mean(size, [day[size] for day in drawn]) for size in common),
        Accuracy.mean(round(np.mean([one.reports for one in whole])), whole),
    ]


def enough_reports(growth: Sequence[Accuracy]) -> Accuracy:
    """The smallest sample whose ward error is within a quarter of that from all the reports."""
    good = 1.25 * growth[-1].ward_error
    return next((one for one in growth if one.ward_error <= good), growth[-1])
