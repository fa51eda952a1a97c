"""Files exactly as their offices publish them, read with no correction."""

import numpy as np
import pytest
import shapely

from app.files.official import Purpose
from tests.files.samples import ELECTION, precinct_list, tallied, with_precincts


@pytest.fixture(scope="module")
def published(shared):
    return lambda name: (shared / "official" / name).read_bytes()


@pytest.fixture(scope="module")
def today(published):
    return with_precincts(
        ELECTION, precinct_list(published("Political_Divisions.geojson")).precincts
    )


@pytest.fixture(scope="module")
def in_2016(published):
    return with_precincts(ELECTION, precinct_list(published("2016_Ward_Divisions.zip")).precincts)


def test_geojson_boundaries(today):
    assert (len(today.precincts), len(today.wards)) == (1_703, 66)
    assert today.directory.precinct("05", "7") == "0507"


def test_a_shapefile_in_state_plane_feet_lands_on_the_same_city(today, in_2016):
    assert (len(in_2016.precincts), len(in_2016.wards)) == (1_686, 66)
    old, new = (
        shapely.total_bounds(shapely.from_wkb([one.boundary for one in election.precincts]))
        for election in (in_2016, today)
    )
    assert old == pytest.approx(new, abs=0.002)


def test_a_row_per_division_and_method(published, today):
    data = published("philadelphia-2024-general.csv")
    counted = tallied(data, today)
    assert counted.precincts == 1_703
    assert counted.totals == {
        "ballots": 725_112,
        "in_person": 516_798,
        "mail": 195_907,
        "provisional": 12_407,
    }
    assert [row.text.split(",")[0] for row in counted.left_out] == [
        "2nd Congressional",
        "3rd Congressional",
        "5th Congressional",
        "COUNTY TOTALS",
    ]
    assert tallied(data, today, Purpose.MAIL).totals == {"registered": 1_117_680}


def test_a_workbook_with_no_count_of_ballots(published, today):
    counted = tallied(published("philadelphia-2020-general.xlsx"), today)
    assert counted.precincts == 1_703
    assert list(counted.totals.values()) == [741_786, 357_668, 369_689, 14_429]


def test_a_row_per_candidate(published, today):
    counted = tallied(published("philadelphia-2026-primary-first-rows.csv"), today)
    assert (counted.precincts, list(counted.totals.values())) == (3, [628, 479, 145, 4])


def test_a_row_per_party_on_lines_that_have_since_moved(published, today, in_2016):
    data = published("philadelphia-2015-primary-turnout.csv")
    then = tallied(data, in_2016)
    assert (then.precincts, then.totals, then.left_out) == (1_686, {"ballots": 269_369}, [])
    now = tallied(data, today, old_lines=in_2016.precincts)
    assert (now.precincts, now.totals) == (1_703, {"ballots": 269_369})
    by_ward = today.by_ward(now.counts["ballots"]), in_2016.by_ward(then.counts["ballots"])
    np.testing.assert_allclose(*by_ward, rtol=0.02)


def test_wards_and_precincts_among_repeated_headers_and_totals(published):
    data = published("chicago-2018-general.csv")
    chicago = with_precincts(ELECTION, precinct_list(data).precincts)
    counted = tallied(data, chicago)
    assert (counted.precincts, len(chicago.wards)) == (2_069, 50)
    assert counted.totals == {"ballots": 912_061}
    assert counted.left_out
    assert not counted.unplaced
