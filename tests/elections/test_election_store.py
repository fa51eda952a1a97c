from dataclasses import replace

import numpy as np
import pytest

from app.elections import store
from app.elections.parts import parts_of
from app.elections.setup import Setup
from app.errors import InputError
from app.packing import pack
from tests.places import small_election


def test_an_election_comes_back_whole(database, town):
    election = replace(town.election, past_days={"2024 general": ((600, 0.3), (1200, 1.0))})
    with database.write() as connection:
        listing = store.save_election(connection, election)
        store.save_election(connection, small_election())
        store.save_results(connection, listing.id, election, town.results)
    with database.read() as connection:
        loaded = store.load_election(connection, store.get_election(connection, election.slug))
        results = store.load_results(connection, listing.id, loaded)
    assert (loaded.setup, loaded.precincts) == (election.setup, election.precincts)
    assert pack(parts_of(loaded)) == pack(parts_of(election))
    np.testing.assert_array_equal(results.turnout, town.results.turnout)


def test_saving_again_keeps_the_election_and_its_keys(database):
    with database.write() as connection:
        first = store.save_election(connection, small_election(), store.Visibility.PUBLIC)
        second = store.save_election(connection, small_election(name="Renamed"))
    assert second == replace(first, setup=second.setup, version=2, revision=2)
    assert second.setup.name == "Renamed"


def test_only_a_rehearsal_can_be_deleted(database):
    with database.write() as connection:
        store.save_election(connection, small_election(), store.Visibility.PUBLIC)
        store.delete_rehearsal(connection, "test")
        assert store.find_election(connection, "test")


@pytest.mark.parametrize(
    ("field", "value"),
    [("timezone", "Mars/Base"), ("polls_close", "07:00"), ("lookup_url", "javascript:alert(1)")],
)
def test_bad_settings_name_the_file_and_field(field, value):
    fields = small_election().setup.model_dump() | {field: value}
    with pytest.raises(InputError, match=f"election.toml: {field}"):
        Setup.from_fields(fields, "election.toml")
