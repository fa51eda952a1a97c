from dataclasses import replace

import numpy as np
import pytest

from app.elections.election import Mail, PastTurnout, Results
from app.files import stored
from app.files.folder import Folder
from app.files.replacement import Loss, Replacement
from app.reports.moderation import Actor
from tests.files.samples import ELECTION, geojson, precinct_list, strip, with_precincts

LIST = "Ward,Pct,Name\nHill,1,\nHill,2,\nOld Town,1,\nOld Town,2,"
COUNTS = np.array([10.0, 20, 40, 80])


def with_counts(text):
    return replace(
        with_precincts(ELECTION, precinct_list(text).precincts),
        history={"2022": PastTurnout(COUNTS, COUNTS / 10)},
        mail=replace(Mail.unknown(4), registered=COUNTS * 2),
    )


def replaced(new, old=LIST):
    return Replacement.of(with_counts(old), precinct_list(new).precincts)


@pytest.mark.parametrize(
    ("old", "hill", "town"),
    [
        (LIST, "Hill", "Downtown"),
        (LIST, "Top", "Oldtown"),
        (LIST.replace("Hill,2,", "Hill,3,"), "Top", "Downtown"),
        (
            "Ward,Pct,Name\nHill,1,Gym\nHill,2,Hall\nOld Town,1,Mill\nOld Town,2,Park",
            "Top",
            "Downtown",
        ),
    ],
)
def test_counts_follow_a_renamed_ward(old, hill, town):
    header, *rows = old.replace("Hill", hill).replace("Old Town", town).splitlines()
    new = replaced("\n".join([header, *reversed(rows)]), old)
    assert (new.losses, new.renamed["Old Town"]) == ([], town)
    assert new.election.history["2022"].turnout.tolist() == [80, 40, 20, 10]
    assert new.election.mail.registered.tolist() == [160, 80, 40, 20]


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        (LIST.replace("Hill", "Top").replace("Old Town", "Downtown"), 150),
        (LIST.replace("Old Town", "East") + "\nWest,1,\nWest,2,", 120),
        (LIST.replace("Old Town", "Downtown") + "\nDowntown,3,", 120),
        (LIST.replace("Hill,2", "Hill,7"), 20),
    ],
)
def test_what_is_in_doubt_is_not_guessed_but_listed_as_lost(new, lost):
    replacement = replaced(new)
    assert replacement.losses == [
        Loss("Ballots in 2022", lost, 150),
        Loss("Registered voters", 2 * lost, 300),
    ]
    assert np.nansum(replacement.election.history["2022"].turnout) == 150 - lost


def test_ground_off_the_new_map_and_the_map_itself_are_losses():
    rings = {f"050{n}": strip(n / 100, (n + 1) / 100) for n in range(4)}
    smaller = replaced(geojson(dict(list(rings.items())[:3])), geojson(rings))
    assert (smaller.losses[0].lost, smaller.losers) == (80, ["0503"])
    listed = replaced("\n".join(rings), geojson(rings))
    assert listed.losses == [Loss("Boundaries on the map", 4, 4)]


def test_certified_results_follow_a_renamed_ward_too(database):
    actor = Actor("Organizer", "", ELECTION.setup.moment(0))
    folder = Folder(with_counts(LIST), [], [])
    stored.import_election(database, folder, Results(COUNTS, {600: COUNTS / 2}), actor)
    loaded = stored.load(database, ELECTION.slug)
    new = loaded.replacement(precinct_list(LIST.replace("Hill", "Top")).precincts)
    loaded.save_precincts(new, actor, "new.csv")
    results = stored.load(database, ELECTION.slug).results()
    np.testing.assert_equal([results.turnout, results.hourly[600]], [COUNTS, COUNTS / 2])
