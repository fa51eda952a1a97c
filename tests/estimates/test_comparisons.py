from dataclasses import replace

import numpy as np
import pytest

from app.elections.election import Mail, PastTurnout
from app.estimates.comparisons import Comparisons
from model.fit import Counts
from tests.places import small_election

SIZES = {"01": 5, "02": 5}
LAST = "2022 general"


def election(**setup):
    return small_election(SIZES, turnout=100.0, compare_with=[LAST], **setup)


def ending_near(*wards):
    replicates = np.linspace(0.99, 1.01, 200)[:, None] * np.array(wards)
    return Counts(None, None, None, replicates)


def test_a_single_race_is_scaled_up_to_all_ballots():
    comparisons = Comparisons(election(ballots_cast={LAST: 1200}))
    (city,) = comparisons.citywide(ending_near(550, 550))
    assert (city["ballots"], city["chance"]) == (1200, 0)
    (race,) = comparisons.races(ending_near(650, 550))
    assert race.chance.tolist() == [1, 0]


def test_todays_mail_ballots_count_towards_beating_it():
    mail = Mail(np.full(10, 300.0), np.full(10, 40.0), np.full(10, 40.0))
    (city,) = Comparisons(replace(election(), mail=mail)).citywide(ending_near(320, 320))
    assert (city["basis"], city["in_person_needed"], city["chance"]) == ("all", 600, 1)


def test_outstanding_mail_ballots_add_doubt():
    mail = Mail(np.full(10, 300.0), np.full(10, 70.0), np.full(10, 30.0))
    (city,) = Comparisons(replace(election(), mail=mail)).citywide(ending_near(295, 295))
    assert 0.2 < city["chance"] < 0.8


def test_without_todays_mail_in_person_meets_in_person():
    history = {LAST: PastTurnout(np.full(10, 100.0), np.full(10, 40.0))}
    (city,) = Comparisons(replace(election(), history=history)).citywide(ending_near(320, 320))
    assert (city["basis"], city["ballots"], city["chance"]) == ("in_person", 600, 1)


def test_a_gap_in_history_does_not_make_it_easier_to_beat():
    turnout = np.array([100.0] * 4 + [np.nan] + [100.0] * 2 + [np.nan] * 3)
    history = {LAST: PastTurnout(turnout, np.full(10, np.nan))}
    comparisons = Comparisons(replace(election(), history=history))
    assert comparisons.citywide(None)[0]["ballots"] == 1000
    (race,) = comparisons.races(ending_near(450, 450))
    assert race.in_person_needed == pytest.approx([500, np.nan], nan_ok=True)
