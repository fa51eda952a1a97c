"""One estimate's scores. Errors and widths are in percent of the truth; NaN where unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.elections.election import Election
from app.estimates.archive import Snapshot
from app.estimates.document import Figures, Interval
from app.estimates.scorecard.truth import LastTime, Truth
from model import scores
from model.arrays import FloatArray
from model.fit import QUANTILES, Band

FORECAST_MINUTES = (12 * 60, 15 * 60)  # when the forecast for closing is put to the test


@dataclass(frozen=True)
class CityMark:
    """A citywide figure given at `time`, against its truth."""

    time: str
    estimate: int
    low: int
    high: int
    truth: int
    error: float
    width: float
    held: bool

    @classmethod
    def of(cls, time: str, figure: Interval, truth: int) -> Self:
        estimate, low, high = figure["estimate"], figure["low"], figure["high"]
        error, width = 100 * abs(estimate - truth) / truth, 100 * (high - low) / truth
        return cls(time, estimate, low, high, truth, error, width, low <= truth <= high)


@dataclass(frozen=True, eq=False)
class Final:
    """The closing estimate as it was given out, in the order of the election's own lists."""

    city: Interval
    wards: Band
    precincts: Band

    @classmethod
    def of(cls, election: Election, snapshot: Snapshot) -> Self | None:
        document, counts = snapshot.document, snapshot.at_close
        city = document["total"] and document["total"]["at_close"]
        if city is None or counts is None:
            return None
        wards, precincts = document["wards"], document["precincts"]
        ward_band = _band(wards)
        # Documents carry only the 95% interval.
        ward_band.quantiles[1:-1] = counts.wards.quantiles[1:-1]
        return cls(
            city,
            _reordered(ward_band, [one["ward"] for one in wards], election.wards),
            _reordered(
                _band(precincts),
                [one["precinct"] for one in precincts],
                list(election.precinct_index),
            ),
        )


def _band(places: Sequence[Figures]) -> Band:
    estimate, quantiles = (
        np.full(len(places), np.nan),
        np.full((len(QUANTILES), len(places)), np.nan),
    )
    for index, place in enumerate(places):
        if figure := place["at_close"]:
            estimate[index] = figure["estimate"]
            quantiles[0, index], quantiles[-1, index] = figure["low"], figure["high"]
    return Band(estimate, quantiles)


def _reordered(band: Band, names: Sequence[str], wanted: Sequence[str]) -> Band:
    return Band(reordered(band.estimate, names, wanted), reordered(band.quantiles, names, wanted))


def reordered(values: FloatArray, names: Sequence[str], wanted: Sequence[str]) -> FloatArray:
    """Columns by name, NaN where absent: precincts can be edited after an estimate is published."""
    column = {name: index for index, name in enumerate(names)}
    padded = np.concatenate([values, np.full((*values.shape[:-1], 1), np.nan)], axis=-1)
    return padded[..., [column.get(name, -1) for name in wanted]]


@dataclass(frozen=True)
class Marks:
    estimate: int
    total_error: float
    ward_error: float
    precinct_error: float
    total_held: float = np.nan  # 0 or 100, so that a mean over days is a coverage
    coverage_50: float = np.nan  # of wards
    coverage_80: float = np.nan
    coverage_95: float = np.nan
    precinct_coverage: float = np.nan
    interval_score: float = np.nan
    rank_correlation: float = np.nan  # of wards' change since last time, estimated against true

    @classmethod
    def of(cls, election: Election, final: Final, truth: Truth, last: LastTime | None) -> Self:
        city = CityMark.of("", final.city, truth.city)
        wards = _where_estimated(truth.wards, final.wards.estimate)
        precincts = _where_estimated(truth.precincts, final.precincts.estimate)
        return cls(
            estimate=city.estimate,
            total_error=city.error,
            ward_error=scores.summed_error(final.wards.estimate, wards),
            precinct_error=scores.summed_error(final.precincts.estimate, precincts),
            total_held=100.0 * city.held,
            coverage_50=scores.coverage(final.wards, wards, 50),
            coverage_80=scores.coverage(final.wards, wards, 80),
            coverage_95=scores.coverage(final.wards, wards, 95),
            precinct_coverage=scores.coverage(final.precincts, precincts),
            interval_score=scores.interval_score(final.wards, wards),
            rank_correlation=scores.rank_correlation(
                change_since(election, last, final.wards.estimate),
                change_since(election, last, wards),
            ),
        )

    @classmethod
    def of_repeating(cls, election: Election, last: LastTime, truth: Truth) -> Self:
        """The scores of guessing "same as last time", which needs no reports."""
        guess = np.maximum(last.precincts, 0)
        guess[np.isnan(guess)] = np.nanmean(guess)
        return cls(
            estimate=round(guess.sum()),
            total_error=float(100 * abs(guess.sum() - truth.city) / truth.city),
            ward_error=scores.summed_error(election.by_ward(guess), truth.wards),
            precinct_error=scores.summed_error(guess, truth.precincts),
        )


def _where_estimated(truth: FloatArray, estimate: FloatArray) -> FloatArray:
    return np.where(np.isnan(estimate), np.nan, truth)


def change_since(election: Election, last: LastTime | None, wards: FloatArray) -> FloatArray:
    """Each ward's ballots as a change from last time's, with today's mail added."""
    if last is None:
        return np.full(len(wards), np.nan)
    before = election.by_ward(last.ballots)
    gain = wards - election.by_ward(last.precincts)
    return gain / np.where(before > 0, before, np.nan)
