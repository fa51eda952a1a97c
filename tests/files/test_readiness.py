import datetime as dt
from dataclasses import replace

import numpy as np
import pytest

from app.elections.election import Mail, PastTurnout
from app.files.readiness import Level, check_readiness, is_ready
from app.files.succession import blank_election
from tests.places import small_election

NOW = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)


def problems(election, level=Level.ODD):
    return [one.problem for one in check_readiness(election, NOW) if one.level is level]


def test_a_sound_election_has_nothing_odd(town):
    assert is_ready(check_readiness(town.election, NOW))
    assert problems(town.election) == []


def test_only_missing_precincts_or_sizes_block_publishing():
    election = small_election()
    assert problems(blank_election("a", election.setup), Level.BLOCKS) == [
        "There are no precincts."
    ]
    assert not is_ready(check_readiness(replace(election, history={}), NOW))


def with_past(election, change):
    latest = list(election.history.values())[-1]
    past = PastTurnout(change(latest.turnout.copy()), latest.mail * np.nan)
    return replace(election, history=election.history | {"2025 special": past})


def with_mail(election, registered, sent, returned):
    counts = np.outer([registered, sent, returned], np.ones(len(election.precincts)))
    return replace(election, mail=Mail(*counts))


def test_a_comparison_with_no_split_by_method_is_flagged_until_it_is_remedied():
    def flagged(election):
        return "2022 general does not say how many voted early" in " ".join(problems(election))

    election = small_election().with_setup(compare_with=["2022 general"])
    turnout = election.history["2022 general"].turnout
    unsplit = replace(election, history={"2022 general": PastTurnout(turnout, turnout * np.nan)})
    assert flagged(unsplit)
    assert flagged(with_mail(unsplit, 900, np.nan, np.nan))
    assert not flagged(with_mail(unsplit, 900, np.nan, 50))
    assert not flagged(unsplit.with_setup(compare_with=[]))
    assert not flagged(
        replace(unsplit, history={"2022 general": PastTurnout(turnout, turnout / 4)})
    )


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda one: one.with_setup(polls_close="08:00", polls_open="08:30"), "Polls open at"),
        (lambda one: one.with_setup(timezone="Asia/Tokyo"), "far from the time zone"),
        (lambda one: one.with_setup(compare_with=["1999"]), "comparison with 1999 has no"),
        (lambda one: with_past(one, lambda x: np.r_[x[:-2], np.nan, np.nan]), "no count for 2 div"),
        (lambda one: with_past(one, lambda x: np.r_[x[:48], x[48:] * 0]), "almost no votes"),
        (lambda one: with_past(with_mail(one, 5e3, 0, 0), lambda x: x * 500), "twice as many"),
        (lambda one: with_mail(one, 5e3, 10, 20), "returned than sent in 96 divisions"),
        (
            lambda _: small_election({"01": 12, "02": 12, "91": 1}),
            "to itself for 1 division (9101)",
        ),
    ],
)
def test_what_is_odd_is_named(town, spoil, problem):
    assert problem in " ".join(problems(spoil(town.election)))
