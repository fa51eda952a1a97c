from dataclasses import fields, replace

import numpy as np
import pytest
import shapely

from model.inputs import PastDay, Place
from model.simulate import SCENARIOS, Scenario, simulate_city, simulate_day


@pytest.fixture(scope="module")
def city():
    return simulate_city(np.random.default_rng(0), precincts=300, wards=20)


def day_in(place, reports=600, scenario=SCENARIOS["tame"], seed=1):
    return simulate_day(np.random.default_rng(seed), place, reports, scenario)


def as_real(place, **changes):
    return Place(**{field.name: getattr(place, field.name) for field in fields(Place)} | changes)


def test_precincts_tile_the_city_in_contiguous_wards(city):
    outlines = np.array(city.outlines)
    assert len(outlines) == 300
    assert shapely.is_valid(outlines).all()
    assert shapely.area(outlines).sum() == pytest.approx(shapely.union_all(outlines).area, rel=1e-4)
    for ward in range(20):
        joined = shapely.union_all(shapely.buffer(outlines[city.place.ward == ward], 1e-6))
        assert joined.geom_type == "Polygon"


@pytest.mark.parametrize(("precincts", "wards"), [(1, 1), (9, 9), (30, 1)])
def test_tiny_cities_have_a_day_too(precincts, wards):
    place = simulate_city(np.random.default_rng(0), precincts, wards, past_elections=0).place
    assert (place.precinct_count, place.ward_count) == (precincts, wards)
    assert len(day_in(place, reports=20).reports) == 20


def test_the_same_seed_gives_the_same_day(city):
    assert (day_in(city.place).reports.number == day_in(city.place).reports.number).all()


def test_a_sound_report_is_the_true_count_near_its_stated_time(city):
    day = day_in(city.place, reports=200)
    reports = day.reports
    assert (np.diff(reports.hour) >= 0).all()
    for row in np.flatnonzero(~day.wrong):
        earlier, later = (day.count_by(reports.hour[row] + shift) for shift in (-0.35, 0.35))
        assert earlier[reports.precinct[row]] < reports.number[row] <= later[reports.precinct[row]]
    assert not day.count_by(city.place.opens).any()
    assert (day.count_by(city.place.closes) == day.final).all()


def test_reports_come_early_late_and_from_a_few_wards(city):
    days = [day_in(city.place, seed=seed) for seed in range(8)]
    by_ward = [np.sort(np.bincount(city.place.ward[day.reports.precinct])) for day in days]
    assert 0.4 < np.mean([counts[-3:].sum() / 600 for counts in by_ward]) < 0.75
    assert 9.5 < np.mean([np.median(day.reports.hour) for day in days]) < 11.5
    assert 0.2 < np.mean([day.delay > 1 for day in days]) < 0.4
    assert len(days[0].sent_by(12)) < np.sum(days[0].reports.hour <= 12)


def test_each_scenario_breaks_its_assumption(city):
    usual, swing, storm, typos, one_side = (
        day_in(city.place, 600, one) for one in list(SCENARIOS.values())[1:]
    )

    def last_hour(day):
        return 1 - day.count_by(19).sum() / day.final.sum()

    assert np.log(swing.final / usual.final).std() > 0.1
    assert last_hour(storm) < 0.6 * last_hour(usual)
    assert usual.wrong.mean() < 0.05 < typos.wrong.mean()
    assert len(set(one_side.reports.precinct[~one_side.wrong])) <= 100


def test_a_real_places_day_follows_its_history_or_else_its_registration(city):
    place, past = city.place, city.place.past
    day = day_in(as_real(place))
    assert np.corrcoef(day.final, (past.turnout - past.mail)[:, -2])[0, 1] > 0.7

    blank = np.full_like(past.turnout, np.nan)
    registered = np.where(np.arange(300) < 5, np.nan, place.registered)
    bare = as_real(place, past=replace(past, turnout=blank), position=None, registered=registered)
    day = day_in(bare)
    assert (day.final > 0).all()
    assert (day.final[5:] < registered[5:]).all()


def test_a_places_own_hours_and_past_days_shape_the_day(city):
    evening_heavy = PastDay(hour=np.array([20.0]), share=np.array([0.2]))
    day = day_in(replace(city.place, opens=14, closes=25, past_days=(evening_heavy,)))
    assert day.count_by(20).sum() / day.final.sum() == pytest.approx(0.2, abs=0.07)
    assert 14 <= day.reports.hour.min() < 24 < day.reports.hour.max() <= 25


def test_more_reports_can_be_drawn_from_the_same_day(city):
    day, rng = day_in(city.place, scenario=Scenario(typos=0)), np.random.default_rng(2)
    asked = day.polls.ask(rng, np.array([3, 250]), 13)
    assert sorted(asked.precinct) == [3, 250]
    assert (asked.number == day.count_by(13)[asked.precinct]).all()
    crowd = day.polls.crowd(rng, 60, by=13)
    assert len(crowd) == 60
    assert (crowd.number <= day.count_by(13)[crowd.precinct]).all()
