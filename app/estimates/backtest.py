"""Running the models on finished days, through the same path as a live estimate."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from app.elections.election import Election
from app.elections.setup import clock_time
from app.errors import InputError
from app.estimates.archive import Snapshot
from app.estimates.fit import Estimator, arrived_by
from app.estimates.scorecard.marks import FORECAST_MINUTES, CityMark, Final, Marks
from app.estimates.scorecard.truth import LastTime, Truth
from app.reports.report import Report

SAME_AS_LAST_TIME = "same as last time"

Summary = dict[str, float]  # scores by name, NaN where a model or a day has none


@dataclass(frozen=True, eq=False)
class FinishedDay:
    election: Election
    reports: list[Report]
    truth: Truth

    @cached_property
    def last_time(self) -> LastTime | None:
        return LastTime.of(self.election)

    @cached_property
    def compared(self) -> Election:
        """With last time to beat, if the folder names nothing: the upset test needs chances."""
        if self.election.setup.compare_with or self.last_time is None:
            return self.election
        return self.election.with_setup(compare_with=[self.last_time.election])


class Trial:
    """One model on one day."""

    def __init__(self, day: FinishedDay, model: str) -> None:
        self.day = day
        self._estimator = Estimator(day.compared, model)
        self._snapshots: dict[int, Snapshot] = {}
        started = time.process_time()
        _ = self._estimator.refit
        prepared = time.process_time()
        self.closing = self.estimate(day.reports, day.election.setup.closes)
        self.prepare_seconds = prepared - started
        self.refit_seconds = time.process_time() - prepared
        final = Final.of(day.election, self.closing)
        if final is None:
            raise InputError(f"{day.election.slug}: has too few reports for an estimate to score.")
        self.total = CityMark.of(clock_time(day.election.setup.closes), final.city, day.truth.city)
        self.marks = Marks.of(day.election, final, day.truth, day.last_time)

    def estimate(self, reports: Sequence[Report], minute: int) -> Snapshot:
        return Snapshot.of(self._estimator.estimate(reports, minute))

    def at(self, minute: int) -> Snapshot:
        """The estimate that would have been live then."""
        if minute not in self._snapshots:
            arrived = arrived_by(self.day.election, self.day.reports, minute)
            self._snapshots[minute] = self.estimate(arrived, minute)
        return self._snapshots[minute]

    @cached_property
    def forecasts(self) -> list[CityMark]:
        setup = self.day.election.setup
        return [
            CityMark.of(clock_time(minute), total["at_close"], self.day.truth.city)
            for minute in FORECAST_MINUTES
            if setup.opens < minute < setup.closes
            and (total := self.at(minute).document["total"])
            and total["at_close"]
        ]

    @cached_property
    def so_far(self) -> list[CityMark]:
        return [
            CityMark.of(clock_time(minute), total["so_far"], truth)
            for minute, truth in self.day.truth.city_by_minute.items()
            if minute > self.day.election.setup.opens
            and (total := self.at(minute).document["total"])
        ]

    def summary(self) -> Summary:
        scores = asdict(self.marks)
        for minute in FORECAST_MINUTES:
            given = [mark for mark in self.forecasts if mark.time == clock_time(minute)]
            scores |= _city_summary(f"forecast_{minute // 60}", given)
        seconds = {"prepare_seconds": self.prepare_seconds, "refit_seconds": self.refit_seconds}
        return scores | _city_summary("so_far", self.so_far) | seconds


def _city_summary(name: str, marks: list[CityMark]) -> Summary:
    return {
        f"{name}_error": _mean(mark.error for mark in marks),
        f"{name}_held": _mean(100 * mark.held for mark in marks),
        f"{name}_width": _mean(mark.width for mark in marks),
    }


def summaries(day: FinishedDay, trials: dict[str, Trial]) -> dict[str, Summary]:
    """Each model's scores, and those of guessing "same as last time"."""
    scores = {model: trial.summary() for model, trial in trials.items()}
    if day.last_time:
        scores[SAME_AS_LAST_TIME] = asdict(
            Marks.of_repeating(day.election, day.last_time, day.truth)
        )
    return scores


def means(days: Sequence[dict[str, Summary]]) -> dict[str, Summary]:
    """Each model's mean scores, over the days that have them."""
    names = {model: list(scores) for day in days for model, scores in day.items()}
    return {
        model: {
            name: _mean(day[model][name] for day in days if model in day)
            for name in names[model]
            if name != "estimate"
        }
        for model in names
    }


def _mean(values: Iterable[float]) -> float:
    known = [value for value in values if not np.isnan(value)]
    return sum(known) / len(known) if known else np.nan
