"""The one path from an election and its reports to an estimate."""

import importlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from app.elections.election import Election
from app.elections.place import place_of
from app.estimates.comparisons import Comparisons
from app.estimates.document import ReportCounts
from app.estimates.estimate import Estimate
from app.estimates.figures import empty_document, fitted_document
from app.reports.judge import FAST_CLOCK_MINUTES
from app.reports.report import Report, Standing
from app.settings import Model
from model.arrays import IntArray
from model.fit import Refit, ReportChecks
from model.inputs import Reports

FEWEST_REPORTS = 10
FEWEST_WARDS = 3
_COUNTING = tuple(standing for standing in Standing if standing.counts)
_SET_ASIDE = (Standing.HELD, Standing.EXCLUDED)


def arrived_by(election: Election, reports: Iterable[Report], minute: int) -> list[Report]:
    moment = election.setup.moment(minute)
    return [report for report in reports if report.arrived_at <= moment]


class Estimator:
    """Estimates one election again and again, doing the work on its history only once."""

    def __init__(self, election: Election, model: str = Model.STANDARD) -> None:
        self.election = election
        self.model = Model(model)
        self._comparisons = Comparisons(election)

    @cached_property
    def refit(self) -> Refit:
        module = importlib.import_module(f"model.{self.model}")
        refit: Refit = module.prepare(place_of(self.election))
        return refit

    def estimate(self, reports: Sequence[Report], minute: int) -> Estimate:
        """The estimate at `minute`, or at closing if that is earlier. Reports come in any order."""
        election = self.election
        minute = min(minute, election.setup.closes)
        distinct, row_of_report = distinct_reports(election, reports, minute)
        by_ward = np.bincount(
            election.ward_of_precinct[distinct.precinct], minlength=len(election.wards)
        )
        counts = ReportCounts(
            received=len(reports),
            counted=len(distinct),
            wards=int(np.count_nonzero(by_ward)),
            held=sum(report.standing is Standing.HELD for report in reports),
            excluded=sum(report.standing is Standing.EXCLUDED for report in reports),
        )
        document = empty_document(election, self.model, minute, counts)
        if len(distinct) < FEWEST_REPORTS or counts["wards"] < min(FEWEST_WARDS, len(by_ward)):
            document["comparisons"] = self._comparisons.citywide(None)
            return Estimate(document, None)

        fit = self.refit(distinct, minute / 60)
        races = self._comparisons.races(fit.at_close)
        document = fitted_document(document, election, fit, minute, by_ward, races)
        document["comparisons"] = self._comparisons.citywide(fit.at_close)
        document["all_ballots"] = self._comparisons.all_ballots(document["total"], fit.at_close)
        checks = _by_report(fit.checks, row_of_report)
        if fit.check_others and (counts["held"] or counts["excluded"]):
            others, rows = distinct_reports(election, reports, minute, _SET_ASIDE)
            for name, values in vars(_by_report(fit.check_others(others), rows)).items():
                np.copyto(getattr(checks, name), values, where=rows >= 0)
        return Estimate(document, fit, races, checks)


def distinct_reports(
    election: Election,
    reports: Sequence[Report],
    minute: int,
    standings: Sequence[Standing] = _COUNTING,
) -> tuple[Reports, IntArray]:
    """The reports usable at `minute`, each once, and every report's row among them (or -1)."""
    index, setup = election.precinct_index, election.setup
    facts = np.array(
        [(index.get(one.precinct, -1), one.minute, one.number) for one in reports], dtype=np.int64
    ).reshape(-1, 3)
    # Precincts and hours can be edited after a report was accepted.
    usable = (facts[:, 0] >= 0) & (facts[:, 1] >= setup.opens)
    usable &= np.array([report.standing in standings for report in reports], dtype=bool)
    if minute < setup.closes:
        usable &= facts[:, 1] <= minute + FAST_CLOCK_MINUTES
    facts[:, 1] = np.minimum(facts[:, 1], minute)
    rows, row_of_usable = np.unique(facts[usable], axis=0, return_inverse=True)
    row_of_report = np.full(len(reports), -1, dtype=np.int64)
    row_of_report[usable] = row_of_usable
    vouched = np.zeros(len(rows), dtype=bool)
    is_vouched = np.array([one.standing is Standing.VOUCHED for one in reports], dtype=bool)
    vouched[row_of_report[usable & is_vouched]] = True
    return Reports(rows[:, 0], rows[:, 1] / 60, rows[:, 2].astype(float), vouched), row_of_report


def _by_report(checks: ReportChecks, rows: IntArray) -> ReportChecks:
    """NaN for a report that has no row."""
    return ReportChecks(*(np.append(values, np.nan)[rows] for values in vars(checks).values()))
