"""The scorecard's figures, on estimates small enough to score by hand."""

from dataclasses import replace

import numpy as np
import pytest

from app.elections.election import Mail, PastTurnout, Results
from app.estimates.archive import Snapshot
from app.estimates.comparisons import Comparisons
from app.estimates.scorecard.card import Scorecard
from app.estimates.scorecard.surprises import Surprises
from app.estimates.scorecard.truth import LastTime, Truth
from model.fit import QUANTILES, Band, Counts
from tests.places import small_election

# Four wards of five precincts. Each ward had 2,000 voters last time.
ELECTION = small_election(dict.fromkeys("ABCD", 5), compare_with=["2022 general"])
ESTIMATES = np.array([1900, 1950, 2050, 2100])


def given(estimate):
    figure = {"estimate": estimate, "low": estimate * 0.9, "high": estimate * 1.1}
    return {"so_far": figure, "at_close": figure}


def snapshot(minute=1200, election=ELECTION):
    """All the wards move together, evenly over 10% either side of their estimates."""
    replicates = np.linspace(0.9, 1.1, 1000)[:, None] * ESTIMATES
    wards = Band(ESTIMATES, np.quantile(replicates, QUANTILES, axis=0))
    counts = Counts(None, wards, None, replicates)
    document = {
        "as_of": election.setup.moment(minute).isoformat(),
        "reports": {"counted": 40},
        "total": given(8000),
        "comparisons": Comparisons(election).citywide(counts),
        "wards": [{"ward": ward, **given(n)} for ward, n in zip("ABCD", ESTIMATES, strict=True)],
        "precincts": [
            {"precinct": one.id, **given(ESTIMATES[index // 5] / 5)}
            for index, one in enumerate(ELECTION.precincts)
        ],
    }
    return Snapshot(document, counts, Comparisons(election).races(counts))


def truth_of(wards, missing=()):
    turnout = np.repeat(np.array(wards) / 5, 5)
    turnout[list(missing)] = np.nan
    return Truth.of(ELECTION, Results(turnout, {}))


def card_of(wards, missing=(), election=ELECTION):
    return Scorecard.of(election, truth_of(wards, missing), [snapshot(election=election)], [])


def test_errors_and_coverage_are_those_worked_by_hand():
    card = card_of([1900, 2080, 2240, 1780])
    marks = card.marks
    assert (marks.total_error, marks.total_held) == (0, 100)
    assert marks.ward_error == marks.precinct_error == pytest.approx(640 / 80)
    assert (marks.coverage_50, marks.coverage_80, marks.coverage_95) == (25, 50, 75)
    assert marks.interval_score == pytest.approx((1600 + 40 * 110) / 80)
    assert marks.rank_correlation == pytest.approx(-0.2)
    assert card.repeating.ward_error == pytest.approx(640 / 80)
    assert card.ward_errors.estimate[-1] == pytest.approx(2100 / 1780 - 1)
    assert [card.missed[level].seen for level in (50, 80, 95)] == [3, 2, 1]


def test_the_upset_test_allows_for_wards_erring_together():
    calls = card_of([2080, 2100, 2200, 2300]).calls[1200]
    chances = [(1.1 - 2000 / 1900) / 0.2, (1.1 - 2000 / 1950) / 0.2]
    assert calls.wards.chance[:2] == pytest.approx(chances, abs=0.002)
    assert calls.wards.happened.tolist() == [True, True, False, False]
    assert calls.surprises.expected == pytest.approx(calls.wards.expected)
    # Two upsets come whenever the longer shot on either side does.
    assert calls.surprises.tails.many == pytest.approx(calls.wards.chance[[0, 3]].sum())


def test_doubt_about_the_mail_does_not_look_like_padding():
    # 700 ballots are out in each ward, of which 200 are expected back.
    mail = Mail(np.full(20, 900.0), np.full(20, 140.0), np.zeros(20))
    history = {"2022 general": PastTurnout(np.full(20, 440.0), np.full(20, np.nan))}
    with_mail = card_of(ESTIMATES, election=replace(ELECTION, mail=mail, history=history))
    without = card_of(ESTIMATES)
    assert with_mail.calls[1200].wards.chance == pytest.approx(without.calls[1200].wards.chance)


def test_a_missing_result_leaves_out_its_precinct_and_its_ward():
    card = card_of([1900, 1950, 2050, 4000], missing=[19])
    assert card.truth.city == round((1900 + 1950 + 2050 + 3200) / 19 * 20)
    assert (card.marks.ward_error, card.missed[95].out_of) == (0, 3)
    assert card.calls[1200].surprises.out_of == 3
    assert card.marks.precinct_error == pytest.approx(100 * 4 * 380 / 9100)
    assert truth_of(ESTIMATES, missing=[0, 1, 2]) is None
    assert truth_of([0, 0, 0, 0]) is None


def test_figures_follow_their_places_when_precincts_are_edited_afterwards():
    edited = replace(ELECTION, precincts=ELECTION.precincts[::-1])
    truth = Truth.of(edited, Results(np.repeat(ESTIMATES / 5, 5)[::-1], {}))
    marks = Scorecard.of(edited, truth, [snapshot()], []).marks
    assert (marks.ward_error, marks.precinct_error) == (0, 0)


def test_calls_are_tested_at_noon_at_three_and_at_closing():
    snapshots = [snapshot(minute) for minute in (600, 722, 750, 900, 1200)]
    truth = truth_of(ESTIMATES)
    assert list(Scorecard.of(ELECTION, truth, snapshots, []).calls) == [722, 900, 1200]
    assert Scorecard.of(ELECTION, truth, snapshots[:-1], []) is None


def test_last_time_is_the_chosen_comparison_or_else_the_latest_of_its_kind():
    past = ELECTION.history["2022 general"]
    history = dict.fromkeys(["2018 general", "2022 general", "2026 primary"], past)
    election = replace(ELECTION, history=history).with_setup(kind="general", compare_with=[])
    assert LastTime.of(election).election == "2022 general"
    chosen = election.with_setup(compare_with=["2018 general"])
    assert LastTime.of(chosen).election == "2018 general"
    assert LastTime.of(replace(election, history={})) is None


def test_days_are_pooled_as_independent():
    day = Surprises(seen=1, out_of=1, distribution=np.array([0.8, 0.2]))
    pooled = Surprises.pooled([day] * 3)
    assert (day.verdict, pooled.verdict) == ("consistent", "overconfident")
    assert (pooled.expected, pooled.tails.many) == pytest.approx((0.6, 0.008))
    assert pooled.usual == (0, 2)
