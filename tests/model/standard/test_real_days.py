import numpy as np
import pytest

from benchmarks.accuracy import left_out
from benchmarks.real_days import PHILADELPHIA, as_arrays
from benchmarks.typical_days import typical_without
from model import standard
from model.inputs import Reports
from model.standard.typical_days import TYPICAL_DAYS

pytestmark = pytest.mark.usefixtures("shared")


def test_the_typical_days_are_what_their_command_derives():
    for committed, derived in zip(TYPICAL_DAYS, typical_without(""), strict=True):
        for one, other in zip(committed, derived, strict=True):
            assert one.share == pytest.approx(other.share, abs=0.003)


def test_philadelphia_with_each_day_left_out():
    trials = [left_out(name) for name in PHILADELPHIA]

    def mean(score):
        return np.mean([getattr(trial.marks, score) for trial in trials])

    assert all(trial.total.held for trial in trials)
    assert mean("total_error") <= 3.3
    assert mean("ward_error") <= 5.5
    assert mean("precinct_error") <= 10
    assert 90 <= mean("coverage_95") <= 98
    assert mean("interval_score") <= 45


def test_a_dozen_doubled_reports_from_quiet_wards_do_not_vouch_for_each_other():
    place, honest = as_arrays("philadelphia-2018-11")
    refit = standard.prepare(place)
    before = refit(honest, 20).so_far
    quiet = np.argsort(np.bincount(place.ward[honest.precinct], minlength=66), kind="stable")[:12]
    precinct = np.array([np.flatnonzero(place.ward == ward)[0] for ward in quiet])
    fakes = precinct, np.full(12, 20), 2 * before.precincts.estimate[precinct], np.zeros(12, bool)
    fit = refit(Reports(*map(np.append, vars(honest).values(), fakes)), 20)
    assert np.median(fit.checks.wrong[-12:]) > 0.9
    assert fit.so_far.city.estimate == pytest.approx(before.city.estimate, rel=0.08)
