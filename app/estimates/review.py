"""Reports beside the latest estimate: which need a person, and what to tell them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.elections.election import Election
from app.estimates.archive import Inspection
from app.estimates.document import Document
from app.estimates.expected import expected_counts
from app.reports.doubts import Doubt, DoubtKind, Expected, doubt_about
from app.reports.report import Standing
from app.reports.search import DECIDED, DOUBTED, HELD, Neighbours, Search
from app.reports.store import StoredReport
from model.arrays import FloatArray, IntArray

LIKELY_WRONG = 0.5
_OTHERS_SHOWN = 5
_HELD = "Held: its address has sent many reports, or several that pull the total one way."
_DOUBTS = {
    DoubtKind.EVENING: "When sent, it fitted the evening better: p.m. may be typed as a.m.",
    DoubtKind.SWAP: "When sent, it fitted better with {ward_label} and {precinct_label} swapped.",
    DoubtKind.HIGH: "When sent, it was over four times what was expected.",
    DoubtKind.LOW: "When sent, it was under a quarter of what was expected.",
}


@dataclass(frozen=True)
class Case:
    """One report, with what an organizer needs to decide on it."""

    stored: StoredReport
    low: int  # the range expected for its number
    high: int
    wrong: float | None  # None, like influence, unless the latest fit checked it
    influence: int | None
    reasons: list[str]
    doubt: Doubt | None  # by the latest estimate; it may suggest a correction
    others: list[StoredReport]
    more_others: int


@dataclass(frozen=True, eq=False)
class Review:
    election: Election
    inspection: Inspection | None

    @property
    def document(self) -> Document | None:
        return self.inspection.document if self.inspection else None

    @cached_property
    def expected(self) -> Expected:
        return expected_counts(self.election, self.document)

    @cached_property
    def _expected_range(self) -> Expected:
        """For unchecked reports: each precinct's interval, along the city's curve."""
        precincts = self.document["precincts"] if self.document else []
        finals = {one["precinct"]: one["at_close"] for one in precincts}
        ranges = [(f["low"], f["high"]) for p in self.election.precincts if (f := finals.get(p.id))]
        if len(ranges) < len(self.election.precincts):
            return self.expected
        low, high = np.array(ranges, dtype=float).T
        return replace(self.expected, smallest=low, largest=high)

    def checks(self, name: str, ids: IntArray) -> FloatArray:
        """One of the fit's ReportChecks for each id: NaN if the fit did not check that report."""
        if self.inspection is None or not len(known := self.inspection.report_ids):
            return np.full(len(ids), np.nan)
        at = np.minimum(np.searchsorted(known, ids), len(known) - 1)
        return np.where(known[at] == ids, getattr(self.inspection.checks, name)[at], np.nan)

    def most_suspicious_first(self, ids: IntArray) -> IntArray:
        """Among reports about as likely to be wrong, the one that moves the total most."""
        wrong = np.nan_to_num(self.checks("wrong", ids), nan=-1).round(2)
        return ids[np.lexsort((-ids, -self._pull(ids), -wrong))]

    def most_influential_first(self, ids: IntArray) -> IntArray:
        return ids[np.lexsort((-ids, -self._pull(ids)))]

    def _pull(self, ids: IntArray) -> FloatArray:
        return np.abs(np.nan_to_num(self.checks("influence", ids)))

    def queue(self, search: Search) -> IntArray:
        """What nobody has decided on yet. Held reports come last, as they do no harm meanwhile."""
        held = search.ids(HELD)
        fitted = self.inspection.report_ids if self.inspection else held[:0]
        outliers = fitted[self.checks("wrong", fitted) >= LIKELY_WRONG]
        outliers = outliers[~np.isin(outliers, np.append(search.ids(DECIDED), held))]
        suspects = self.most_suspicious_first(np.union1d(outliers, search.ids(DOUBTED)))
        return np.append(suspects, held[::-1])

    def cases(self, search: Search, ids: IntArray, with_others: bool = True) -> list[Case]:
        found = search.reports(ids.tolist())
        precincts = {one.report.precinct for one in found}
        nearby = search.neighbours(precincts, _OTHERS_SHOWN + 1) if with_others else {}
        return [self._case(one, nearby.get(one.report.precinct)) for one in found]

    def _case(self, stored: StoredReport, nearby: Neighbours | None) -> Case:
        report, names = stored.report, ("wrong", "low", "high", "influence")
        wrong, low, high, influence = (self.checks(n, np.array([stored.id]))[0] for n in names)
        fitted = not np.isnan(wrong)
        if not np.isfinite(low + high):
            index = self.election.precinct_index[report.precinct]
            low, high = self._expected_range.between(index, report.minute)
        low, high = max(1, round(low)), max(1, round(high))
        others = [one for one in nearby.some if one.id != stored.id] if nearby else []
        others = others[-_OTHERS_SHOWN:]
        return Case(
            stored=stored,
            low=low,
            high=high,
            wrong=float(wrong) if fitted else None,
            influence=round(influence) if fitted and np.isfinite(influence) else None,
            reasons=self._reasons(stored, fitted and wrong >= LIKELY_WRONG, low, high),
            doubt=doubt_about(self.election, report, self.expected),
            others=others,
            more_others=max(0, nearby.count - 1 - len(others)) if nearby else 0,
        )

    def _reasons(self, stored: StoredReport, outlier: bool, low: int, high: int) -> list[str]:
        number, setup, reasons = stored.report.number, self.election.setup, []
        if stored.report.standing is Standing.HELD:
            reasons.append(_HELD)
        if outlier and number > high:
            reasons.append(f"Too high: the other reports imply at most {high:,} by then.")
        elif outlier and number < low:
            reasons.append(f"Too low: the other reports imply at least {low:,} by then.")
        elif outlier:
            reasons.append("It is hard to square with the other reports.")
        # An outlier's own reason already says high or low.
        if stored.doubt and not (outlier and stored.doubt in (DoubtKind.HIGH, DoubtKind.LOW)):
            reasons.append(_DOUBTS[DoubtKind(stored.doubt)].format_map(dict(setup)))
        return reasons
