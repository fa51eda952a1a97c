from dataclasses import replace

import pytest
import shapely

from app.elections.outlines import outlines_of
from tests.places import small_election


def outlines(*shapes, **options):
    """Precincts 0101, 0102 and 0201, with those boundaries."""
    election = small_election({"01": 2, "02": 1})
    precincts = tuple(
        replace(precinct, boundary=None if shape is None else shape.wkb)
        for precinct, shape in zip(election.precincts, shapes, strict=True)
    )
    return outlines_of(replace(election, precincts=precincts), **options)


def square(west, south=0.0):
    return shapely.box(west, south, west + 0.1, south + 0.1)


def test_north_is_up_and_a_ward_is_its_precincts_joined():
    drawn = outlines(square(0), square(0.1), square(0, 0.1), size=200)
    assert drawn.wards["01"].box == (0, 100, 200, 100)
    assert drawn.wards["01"].path.count("M") == 1
    assert drawn.wards["02"].box == (0, 0, 100, 100)


def test_a_far_northern_place_is_not_stretched():
    drawn = outlines(square(0, 60), None, None)
    assert drawn.width / drawn.height == pytest.approx(0.5, abs=0.01)


def test_a_place_across_the_180th_meridian_stays_whole():
    assert outlines(square(179.9), square(-180), None, size=200).wards["01"].box == (0, 0, 200, 100)


def test_a_crossed_boundary_is_drawn_and_a_missing_one_left_out():
    bow_tie = shapely.Polygon([(0, 0), (0.1, 0.1), (0.1, 0), (0, 0.1)])
    assert list(outlines(bow_tie, None, square(0.1)).precincts) == ["0101", "0201"]
    assert outlines(square(0), square(0.1), None, ward="02") is None
