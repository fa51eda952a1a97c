import random
from dataclasses import replace

import numpy as np
import pytest

from app.estimates.fit import Estimator, arrived_by
from app.reports.report import Report, Standing
from tests.places import small_election

DAYS = [
    "philadelphia-2018-05",
    "philadelphia-2018-11",
    "philadelphia-2019-05",
    "philadelphia-2020-11",
    "romania-2024-12",
]


def reports_from(election, precincts):
    noon = election.setup.moment(720)
    return [Report(id_, 600 + 7 * n, 100 + 3 * n, noon) for n, id_ in enumerate(precincts)]


@pytest.mark.parametrize("name", DAYS)
def test_a_real_afternoon_adds_up_and_never_falls(real_day, name):
    day, minute = real_day(name), 14 * 60 + 7
    reports = arrived_by(day.election, day.reports, minute)
    document = Estimator(day.election).estimate(reports, minute).document
    for moment in ("so_far", "at_close"):
        city = document["total"][moment]["estimate"]
        assert sum(ward[moment]["estimate"] for ward in document["wards"]) == city
        assert sum(one[moment]["estimate"] for one in document["precincts"]) == city
    for one in [document["total"], *document["wards"], *document["precincts"]]:
        assert 0 <= one["so_far"]["low"] <= one["so_far"]["estimate"] <= one["so_far"]["high"]
        assert one["so_far"]["estimate"] <= one["at_close"]["estimate"] <= one["at_close"]["high"]
    assert document["curve"][-1] == {"time": "14:07", **document["total"]["so_far"]}
    for edge in ("estimate", "low", "high"):
        counts = [point[edge] for point in document["curve"] + document["forecast"]]
        assert counts == sorted(counts)


@pytest.mark.parametrize("model", ["standard", "classic"])
def test_order_and_repeats_change_nothing(town, model):
    shuffled = random.Random(0).sample(town.reports + town.reports[:20], len(town.reports) + 20)
    first = Estimator(town.election, model).estimate(town.reports, 1200).document
    second = Estimator(town.election, model).estimate(shuffled, 1200).document
    assert second["reports"]["received"] == first["reports"]["received"] + 20
    assert second | {"reports": None} == first | {"reports": None}


def test_reports_that_do_not_count_are_received_but_not_fitted(town):
    estimator = Estimator(town.election)
    idle = [
        replace(town.reports[-1], number=town.reports[-1].number + 1, standing=standing)
        for standing in (Standing.HELD, Standing.EXCLUDED, Standing.WITHDRAWN)
    ]
    estimate = estimator.estimate(town.reports + idle, 1200)
    assert estimate.document["total"] == estimator.estimate(town.reports, 1200).document["total"]
    assert (estimate.document["reports"]["held"], estimate.document["reports"]["excluded"]) == (
        1,
        1,
    )
    assert np.isnan(estimate.checks.wrong).tolist() == [False] * (len(town.reports) + 2) + [True]


def test_a_report_stated_for_later_waits_for_its_time(town):
    estimator, morning = Estimator(town.election), arrived_by(town.election, town.reports, 720)

    def counted(stated, now):
        extra = replace(morning[0], minute=stated, number=987)
        return estimator.estimate([*morning, extra], now).document["reports"]["counted"]

    without = estimator.estimate(morning, 720).document["reports"]["counted"]
    assert (counted(730, 720), counted(731, 720)) == (without + 1, without)
    assert counted(1260, 1200) == without + 1  # from the queue after closing


@pytest.mark.parametrize(
    ("sizes", "precincts", "enough"),
    [
        (None, ["0501", "0701", "3901"] * 3, False),
        (None, ["0501", "0701"] * 10, False),
        (None, ["0501", "0701", "3901"] * 3 + ["0502"], True),
        ({"01": 12}, ["0101", "0102"] * 5, True),
    ],
)
def test_an_estimate_needs_ten_reports_from_three_wards_or_all(sizes, precincts, enough):
    election = small_election(sizes)
    document = Estimator(election).estimate(reports_from(election, precincts), 720).document
    assert (document["total"] is not None) == enough
    assert all(bool(document[name]) == enough for name in ("wards", "precincts", "curve"))


def test_classic_makes_no_forecast(town):
    estimator = Estimator(town.election, "classic")
    noon = estimator.estimate(arrived_by(town.election, town.reports, 720), 720).document
    assert noon["total"]["at_close"] is None
    closed = estimator.estimate(town.reports, 1300).document
    assert closed["total"]["at_close"] == closed["total"]["so_far"]
