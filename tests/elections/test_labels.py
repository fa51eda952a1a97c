import pytest

from app.elections.labels import year_and_kind
from app.elections.setup import Setup


@pytest.mark.parametrize("kind", ["general", "General.", "ＧＥＮＥＲＡＬ", "General Election"])
def test_a_kind_matches_its_labels_however_either_is_spelled(town, kind):
    setup = Setup.from_fields(town.election.setup.model_dump() | {"kind": kind}, "election.toml")
    assert setup.kind == "general"
    assert year_and_kind(f"2024 {kind}") == year_and_kind("2024 general")


def test_a_label_with_a_month_is_dated_by_it():
    assert year_and_kind("2016-03") == (pytest.approx(2016.21, abs=0.01), "")
    assert year_and_kind("2025-05-04 Primary")[1] == "primary"
