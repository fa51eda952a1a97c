import numpy as np
import pytest
from scipy import stats

from benchmarks.upsets import independent_races, wards_that_err_together
from model.upsets import Upsets, joint_distribution, poisson_binomial, tails, tarnished, verdict


def upsets_of(probability, outcome):
    return Upsets.of(np.array(probability, float), np.array(outcome, bool))


def test_both_sides_of_a_forecast_are_treated_alike():
    probability, outcome = np.array([0.1, 0.8, 0.3, 0.95]), np.array([1, 1, 0, 0], bool)
    for upsets in (Upsets.of(probability, outcome), Upsets.of(1 - probability, ~outcome)):
        assert upsets.expected == pytest.approx(0.65)
        assert upsets.happened.tolist() == [True, False, False, True]


def test_a_toss_up_has_no_loser_and_a_certainty_can_still_be_upset():
    upsets = upsets_of([0.5, 0, 1, 1], [1, 0, 1, 0])
    assert (len(upsets.chance), upsets.expected, upsets.seen, upsets.impossible) == (3, 0, 1, 1)
    assert upsets.poisson_tails().many == 0
    assert verdict(upsets.exact_tails()) == "overconfident"


@pytest.mark.parametrize("count", [1, 2, 7, 300])
def test_the_exact_distribution_matches_scipys(count):
    chance = np.random.default_rng(count).uniform(0, 0.5, count)
    theirs = stats.poisson_binom(chance).pmf(np.arange(count + 1))
    assert poisson_binomial(chance) == pytest.approx(theirs, abs=1e-13)


def test_the_published_check_is_reproduced():
    upsets = upsets_of([0.2185] * 100, [1] * 13 + [0] * 87)
    assert upsets.poisson_tails().few == pytest.approx(0.030, abs=5e-4)
    assert upsets.poisson_tails().many == pytest.approx(stats.poisson.sf(12, 21.85))
    assert upsets.exact_tails().few == pytest.approx(stats.binom.cdf(13, 100, 0.2185))
    assert upsets.exact_tails().many == pytest.approx(stats.binom.sf(12, 100, 0.2185))


def test_cumulative_errors_run_from_zero_to_seen_minus_expected():
    upsets = upsets_of([0.25, 0.9, 0.25], [1, 1, 0])
    chance, error = upsets.cumulative_errors()["as forecast"]
    assert chance == pytest.approx([0, 0.1, 0.25, 0.5])
    assert error == pytest.approx([0, -0.1, 0.4, 0.4])

    expected = (2 / np.pi * np.arcsin(np.sqrt([0.25, 0.1, 0.25]))).sum()
    assert tarnished(upsets.chance, 0.5).sum() == pytest.approx(expected)
    assert upsets.cumulative_errors()["tarnished"][1][-1] == pytest.approx(1 - expected)
    scaled = upsets.cumulative_errors(scaled=True)["tarnished"][1][-1]
    assert scaled == pytest.approx((1 - expected) * 0.6 / expected)


def test_wards_that_move_as_one_make_many_upsets_unsurprising():
    replicates = np.repeat(np.arange(10)[:, None] < 2, 30, axis=1)
    assert tails(joint_distribution(replicates), 30).many == pytest.approx(0.2)


def test_honest_forecasts_are_seldom_rejected_and_others_mostly_are():
    rng = np.random.default_rng(0)

    def share(forecaster, finding, trials):
        return np.mean([independent_races(rng, forecaster) == finding for _ in range(trials)])

    assert share("honest", "consistent", 1000) >= 0.95
    assert share("padded", "padded", 100) > 0.6
    assert share("overconfident", "overconfident", 100) > 0.6


def test_only_the_joint_test_is_fair_to_honest_wards_that_err_together():
    rng = np.random.default_rng(0)
    verdicts = np.array([wards_that_err_together(rng, spread=1) for _ in range(600)])
    joint, independent = (verdicts != "consistent").mean(axis=0)
    assert joint <= 0.05
    assert independent > 2 * joint
