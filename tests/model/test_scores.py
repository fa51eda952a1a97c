import numpy as np
import pytest
from scipy import stats

from model import scores
from model.fit import QUANTILES, Band

CENTRE = np.array([100.0, 200, 300, 400])
BAND = Band(CENTRE, CENTRE + np.array([-30, -20, -10, 10, 20, 30])[:, None])


def test_errors_in_opposite_directions_do_not_cancel():
    assert scores.summed_error(CENTRE, np.array([150, 150, 300, 400])) == pytest.approx(10)


def test_each_level_has_its_own_interval():
    truth = CENTRE + np.array([10, -15, 25, 31])
    assert [scores.coverage(BAND, truth, level) for level in scores.LEVELS] == [25, 50, 75]


def test_a_place_without_a_result_is_left_out():
    truth = np.array([np.nan, 200, 300, 500])
    assert scores.summed_error(CENTRE, truth) == pytest.approx(10)
    assert scores.coverage(BAND, truth) == pytest.approx(200 / 3)
    assert scores.interval_score(BAND, truth) == pytest.approx((3 * 60 + 40 * 70) / 10)
    assert np.isnan(scores.coverage(BAND, np.full(4, np.nan)))


def test_the_interval_score_is_a_sum_of_quantile_losses_and_favours_honesty():
    truth = np.random.default_rng(0).normal(1000, 50, 5000)

    def band(spread):
        edges = stats.norm.ppf(QUANTILES, 1000, spread)
        return Band(np.full(5000, 1000.0), np.repeat(edges[:, None], 5000, axis=1))

    def pinball(edge, level):
        return np.maximum(level * (truth - edge), (level - 1) * (truth - edge)).sum()

    honest = band(50)
    losses = pinball(honest.low, 0.025) + pinball(honest.high, 0.975)
    score = scores.interval_score(honest, truth)
    assert score == pytest.approx(100 * 40 * losses / truth.sum())
    assert score < min(scores.interval_score(band(spread), truth) for spread in (35, 70))


def test_rank_correlation_is_spearmans_with_ties():
    estimate, truth = np.random.default_rng(1).integers(6, size=(2, 40)).astype(float)
    theirs = stats.spearmanr(estimate, truth).statistic
    assert scores.rank_correlation(estimate, truth) == pytest.approx(theirs)
    assert np.isnan(scores.rank_correlation(np.ones(40), truth))
