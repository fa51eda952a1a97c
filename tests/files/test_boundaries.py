from dataclasses import replace

import numpy as np
import pytest
import shapely
from pyproj import Transformer

from app.elections.election import PastTurnout
from app.errors import InputError
from tests.files.samples import (
    ELECTION,
    geojson,
    precinct_list,
    shapefile_parts,
    strip,
    tallied,
    with_precincts,
    xlsx,
    zipped,
)

RING = strip(-75.02, -75.01)


def projected(epsg):
    return {"0501": list(Transformer.from_crs(4326, epsg, always_xy=True).itransform(RING))}


@pytest.mark.parametrize(
    "text",
    [
        "0501\n0502\n1201",
        "Division\n501\n502\n1201\nTotal",
        "Ward,Precinct\n5,1\n5,2\n12,1",
        "Ward,Precinct\n5.0,1.0\n５,2.0\n12.0,1E+00",
        "OBJECTID;Precinct;Ward\n1;501;5\n2;502;5\n3;1201;12\n4;1201;12",
        "Precinct\n05-01\n05-02\n12-01",
    ],
)
def test_a_plain_list_gives_what_voters_type(text):
    election = with_precincts(ELECTION, precinct_list(text).precincts)
    typed = [(one.ward, election.directory.short_name(one.id)) for one in election.precincts]
    assert typed == [("05", "1"), ("05", "2"), ("12", "1")]


@pytest.mark.parametrize("number", ["Pct #", "No.", "Division"])
@pytest.mark.parametrize("third_place", ["Library", "Church"])
def test_the_id_is_the_column_that_tells_rows_apart_within_a_ward(number, third_place):
    rows = f"Hill,1,School\nHill,2,Library\nHill,3,{third_place}\nDale,1,Hall\nDale,2,Gym"
    listed = precinct_list(f"Ward Name,{number},Polling Place\n{rows}")
    assert [one.id for one in listed.precincts][2:4] == ["Hill-3", "Dale-1"]
    assert not listed.joining_warning


def test_a_polling_station_is_the_id_where_nothing_else_tells_rows_apart():
    listed = precinct_list("Division,Polling station\n1,School\n1,Hall\n2,Gym")
    assert [one.id for one in listed.precincts] == ["School", "Hall", "Gym"]


@pytest.mark.parametrize("header", ["Precinct\n", ""])
@pytest.mark.parametrize("word", ["Precinct ", "Pct. #", "District ", "Ward "])
def test_a_word_before_every_number_is_not_a_ward(header, word):
    town = with_precincts(ELECTION, precinct_list(f"{header}{word}1\n{word}2\n{word}12").precincts)
    assert [(one.id, one.ward) for one in town.precincts] == [(n, "All") for n in ("1", "2", "12")]
    counted = tallied(f"Precinct,Ballots\n{word}12,30\n{word}1,10\nSenate 2,99", town)
    np.testing.assert_equal(counted.counts["ballots"], [10, np.nan, 30])


def test_one_named_precinct_does_not_give_a_town_wards():
    listed = precinct_list("Precinct\nPrecinct 1\nPrecinct 2\n-----\nTown Hall")
    assert ([one.id for one in listed.precincts], listed.wards) == (["1", "2", "Town Hall"], 1)


def test_a_list_on_a_later_sheet_with_a_total_and_two_spellings_of_a_ward():
    rows = [["Ward Name", "Pct #"], ["Mary's", 1], ["Mary’s", 2], ["Hill", 1], ["Total", 4]]
    listed = precinct_list(xlsx(Notes=[["Read me"]], List=rows), "list.xlsx")
    assert [one.id for one in listed.precincts] == ["Mary's-1", "Mary's-2", "Hill-1"]
    assert [row.reason for row in listed.left_out] == ["a total"]


def test_words_that_differ_are_wards_and_a_wards_total_is_no_precinct():
    assert precinct_list("Precinct\nHill 1\nHill 2\nDale 1").wards == 2
    city = with_precincts(ELECTION, precinct_list("Ward,Pct\nA,Pct 1\nB,Pct 2").precincts)
    assert tallied("Precinct,Ballots\nPct 1,5\nPct 2,6", city).precincts == 2
    with pytest.raises(InputError, match="no row"):
        tallied("Precinct,Ballots\nWard 1,5\nWard 2,6", city)


def test_decimal_ids_stay_apart_and_a_ward_has_one_spelling():
    listed = precinct_list("precinct,ward\n1.0,ab.\n1.1,AB\n2.0,AB")
    assert [one.id for one in listed.precincts] == ["1.0", "1.1", "2.0"]
    assert {one.ward for one in listed.precincts} == {"AB"}


@pytest.mark.parametrize("epsg", [2272, 3857, 32618, 4269])
def test_any_projection_gives_the_same_place(epsg):
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{epsg}"}}
    for data in (zipped(shapefile_parts(projected(epsg), epsg)), geojson(projected(epsg), crs=crs)):
        [precinct] = precinct_list(data).precincts
        bounds = shapely.from_wkb(precinct.boundary).bounds
        assert bounds == pytest.approx((-75.02, 40, -75.01, 40.01), abs=1e-4)


def test_each_refusal_names_its_cause():
    parts = shapefile_parts(projected(2272), 2272)
    for data, message in (
        (zipped(parts | {"map.prj": ""}), "no projection is named"),
        (zipped(parts | {"map.prj": "+proj=utm +nadgrids=a.gsb"}), "projection is not one"),
        (zipped({"map.shp": parts["map.shp"]}), ".dbf file, which holds the ids, is missing"),
        (zipped(parts | {"wards.shp": ""}), "holds 2 shapefiles"),
        (zipped(parts | {"map.shp": parts["map.shp"][:120]}), "damaged"),
        (geojson({"0501": RING[:2]}), "feature 1: its geometry"),
        (b'{"features": ' + b"[" * 100_000, "not valid JSON"),
        ("precinct,ward\n501,5\n502,", "row 3: the ward is blank"),
        ("precinct,ward\n501,5\n502,#REF!", "row 3: #REF! is a spreadsheet's error"),
        ("precinct\n4.21E+10\n4.21E+10", "a spreadsheet has turned an id"),
    ):
        with pytest.raises(InputError, match=message):
            precinct_list(data)


def on_lines(election, **edges):
    rings = {id_[1:]: strip(west / 100, east / 100) for id_, (west, east) in edges.items()}
    return with_precincts(election, precinct_list(geojson(rings)).precincts)


def test_history_follows_redrawn_lines_by_area():
    past = PastTurnout(np.array([400.0, 100, 60]), np.array([40.0, 0, np.nan]))
    old = on_lines(ELECTION, _0501=(0, 4), _0502=(4, 6), _0503=(6, 8))
    old = replace(old, history={"2022 general": past})
    # The third differs only by a sliver, and the fourth is new ground.
    new = on_lines(old, _0501=(0, 1), _0502=(1, 6.01), _0509=(6.01, 8), _0503=(9, 10))
    np.testing.assert_equal(new.history["2022 general"].turnout, [100, 400, 60, np.nan])
    np.testing.assert_equal(new.history["2022 general"].mail, [10, 30, np.nan, np.nan])
