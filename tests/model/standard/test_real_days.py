import numpy as np
import pytest

from benchmarks.accuracy import left_out
from benchmarks.real_days import PHILADELPHIA
from benchmarks.typical_days import typical_without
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
