"""Everything on one election's scorecard."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.elections.election import Election
from app.estimates.archive import Snapshot
from app.estimates.document import Comparison, Document, Figures, Headline
from app.estimates.scorecard.marks import FORECAST_MINUTES, Final, Marks, change_since
from app.estimates.scorecard.surprises import Calls, Surprises, missed_intervals
from app.estimates.scorecard.truth import LastTime, Truth
from app.estimates.store import SNAPSHOT_MINUTES
from model.arrays import FloatArray
from model.fit import Band


@dataclass(frozen=True)
class Moment:
    """The citywide figures that were given at one minute."""

    minute: int
    reports: int
    total: Figures


@dataclass(frozen=True, eq=False)
class Scorecard:
    election: Election
    truth: Truth
    closing: Document
    final: Final
    marks: Marks
    last_time: LastTime | None
    repeating: Marks | None  # the scores of guessing "same as last time"
    timeline: list[Moment]  # ends with the closing estimate
    missed: dict[int, Surprises]  # by the intervals' level
    calls: dict[int, Calls]  # by minute
    comparisons: dict[int, list[Comparison]]  # the citywide chances, by minute

    @classmethod
    def of(
        cls,
        election: Election,
        truth: Truth,
        snapshots: Sequence[Snapshot],
        headlines: Sequence[Headline],
    ) -> Self | None:
        """From what was published, oldest first. None if there was no estimate as of closing."""
        closes = election.setup.closes

        def minute_of(published: Document | Headline) -> int:
            return election.setup.minute_at(dt.datetime.fromisoformat(published["as_of"]))

        if not snapshots or minute_of(snapshots[-1].document) < closes:
            return None
        closing = snapshots[-1]
        final, total = Final.of(election, closing), closing.document["total"]
        if final is None or total is None:
            return None
        moments = [Moment(minute_of(one), one["reports"], one["total"]) for one in headlines]
        timeline = [one for one in moments if election.setup.opens <= one.minute < closes]
        timeline.append(Moment(closes, closing.document["reports"]["counted"], total))
        tested = {
            minute: snapshot
            for snapshot in snapshots
            if (minute := minute_of(snapshot.document)) < closes
            and minute - minute % SNAPSHOT_MINUTES in FORECAST_MINUTES
            and snapshot.at_close
        } | {closes: closing}
        last = LastTime.of(election)
        return cls(
            election=election,
            truth=truth,
            closing=closing.document,
            final=final,
            marks=Marks.of(election, final, truth, last),
            last_time=last,
            repeating=Marks.of_repeating(election, last, truth) if last else None,
            timeline=timeline,
            missed=missed_intervals(election, closing, final, truth),
            calls={
                minute: calls
                for minute, snapshot in tested.items()
                if (calls := Calls.of(election, snapshot, truth))
            },
            comparisons={minute: one.document["comparisons"] for minute, one in tested.items()},
        )

    @property
    def published_at(self) -> dt.datetime:
        """When the closing estimate was given out; in a backtest, at closing."""
        return dt.datetime.fromisoformat(
            str(self.closing.get("published_at", self.closing["as_of"]))
        )

    @property
    def ward_errors(self) -> Band:
        return _against(self.final.wards, self.truth.wards)

    @property
    def precinct_errors(self) -> Band:
        return _against(self.final.precincts, self.truth.precincts)

    @property
    def ward_changes(self) -> tuple[FloatArray, FloatArray]:
        """Since last time, as shares: estimated, and true."""
        return (
            change_since(self.election, self.last_time, self.final.wards.estimate),
            change_since(self.election, self.last_time, self.truth.wards),
        )


def _against(band: Band, truth: FloatArray) -> Band:
    """How far each figure was above the truth, as a share of it; NaN where nobody voted."""
    truth = np.where(truth > 0, truth, np.nan)
    return Band(band.estimate / truth - 1, band.quantiles / truth - 1)
