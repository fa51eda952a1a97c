import datetime as dt
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import func, select

from app.elections.election import Precinct
from app.errors import InputError
from app.estimates.fit import Estimator
from app.estimates.store import load_inspection
from app.files import stored
from app.files.export import write_folder
from app.files.folder import Folder, read_with_results
from app.reports.moderation import Actor, correct, decide, with_ids
from app.reports.report import Standing
from app.tables import acts, election_parts, elections, reports
from tests.files.samples import ELECTION, with_precincts

ACTOR = Actor("=Organizer", "+a reason", dt.datetime(2026, 11, 5, tzinfo=dt.UTC))


def row_counts(database):
    with database.read() as connection:
        tables = (elections, election_parts, reports, acts)
        return [connection.scalar(select(func.count()).select_from(one)) for one in tables]


def imported(database, town, **options):
    folder = Folder(town.election, town.reports, [])
    return stored.import_election(database, folder, town.results, ACTOR, **options)


def exact_estimate(service, slug):
    service.refit()
    with service.database.read() as connection:
        document = load_inspection(connection, stored.load(service.database, slug).listing.id)
    return document.document | {"election": ""}


def test_an_export_imports_to_the_same_estimate_moderation_included(service, town, tmp_path):
    service.open(town.election, "23:00", town.reports)
    untouched = exact_estimate(service, service.slug)
    for report in town.reports[:40]:  # beyond one address's allowance
        service.send(replace(report, number=report.number + 1), address="198.18.9.9")
    ids, first = [one.id for one in service.stored()], town.reports[0]
    with service.database.write() as connection:
        standings = (Standing.EXCLUDED, Standing.VOUCHED, Standing.WITHDRAWN)
        for chosen, standing in zip(ids[1:], standings, strict=False):
            decide(connection, service.listing.id, with_ids([chosen]), standing, ACTOR, "one")
        later = replace(first, minute=first.minute + 300)
        correct(connection, service.listing.id, town.election, ids[0], later, ACTOR)
    moderated = exact_estimate(service, service.slug)
    assert moderated["reports"]["held"] and moderated["total"] != untouched["total"]

    files = stored.load(service.database, service.slug).files()
    assert "'=Organizer,exclude,one,1,'+a reason" in files["moderation.csv"]
    assert "198.18" not in "".join(files.values())
    write_folder(tmp_path / "again", files)
    folder, results = read_with_results(tmp_path / "again")
    assert folder.reports == [one.report for one in service.stored()]
    stored.import_election(service.database, folder, results, ACTOR)
    assert exact_estimate(service, "again") == moderated
    from_files = Estimator(folder.election).estimate(folder.reports, folder.election.setup.closes)
    assert from_files.document["total"] == moderated["total"]


def test_names_that_look_like_formulas_are_exported_as_text_and_come_back(database, tmp_path):
    precincts = (Precinct("=1+1", "@a", "-2+3"), Precinct("'7", "@a", '="x"'))
    election = with_precincts(ELECTION, precincts)
    stored.import_election(database, Folder(election, [], []), None, ACTOR)
    files = stored.load(database, election.slug).files()
    assert files["precincts.csv"].splitlines()[1] == "'=1+1,'@a,'-2+3"
    write_folder(tmp_path / "again", files)
    assert read_with_results(tmp_path / "again")[0].election.precincts == precincts
    with pytest.raises(InputError, match="not empty"):
        write_folder(tmp_path / "again", files)


def test_an_import_that_fails_at_its_last_step_stores_nothing(database, town, monkeypatch):
    add = stored.add_file_reports

    def add_then_fail(*arguments):
        add(*arguments)
        raise OSError("the disk is full")

    monkeypatch.setattr(stored, "add_file_reports", add_then_fail)
    with pytest.raises(OSError, match="full"):
        imported(database, town)
    assert row_counts(database) == [0, 0, 0, 0]


def test_importing_again_adds_only_new_reports_and_keeps_an_organizers_changes(database, town):
    assert imported(database, replace(town, reports=town.reports[:50])) == 50
    assert imported(database, town) == len(town.reports) - 50
    loaded = stored.load(database, town.election.slug)
    loaded.save(loaded.election.with_setup(name="Renamed"), ACTOR, "settings")
    with pytest.raises(InputError, match="has changed it"):
        imported(database, town)
    assert imported(database, town, force=True) == 0


def test_no_change_strands_reports_or_overwrites_another_organizers(database, town):
    imported(database, town)
    loaded, before = stored.load(database, town.election.slug), row_counts(database)
    for changed, message in (
        (town.election.with_setup(date="2026-11-04"), "already has reports"),
        (with_precincts(town.election, town.election.precincts[:9]), "lacks precincts"),
    ):
        with pytest.raises(InputError, match=message):
            loaded.save(changed, ACTOR, "a change")
    with pytest.raises(InputError, match="already an election"):
        stored.create(database, town.election.slug, ELECTION.setup, None, ACTOR)
    assert row_counts(database) == before
    loaded.save(town.election.with_setup(name="First"), ACTOR, "settings")
    with pytest.raises(InputError, match="Someone else"):
        loaded.save(town.election.with_setup(name="Second"), ACTOR, "settings")


@pytest.mark.parametrize("hourly_counts", [True, False])
def test_the_next_election_takes_the_last_ones_results_and_curve(site, town, hourly_counts):
    site.open(town.election, "23:00", town.reports)
    results = town.results if hourly_counts else replace(town.results, hourly={})
    stored.load(site.database, site.slug).save_results(results, ACTOR, "results.csv")
    setup = town.election.with_setup(date="2028-11-07").setup
    stored.create(site.database, "next", setup, stored.load(site.database, site.slug), ACTOR)

    following = stored.load(site.database, "next")
    assert (following.listing.visibility, following.results()) == ("draft", None)
    election = following.election
    past = election.history["2026 general"]
    np.testing.assert_allclose(past.turnout - past.mail, town.results.turnout)
    assert election.setup.compare_with[-1] == "2026 general"
    assert np.isnan(election.mail.returned).all()
    by_two = np.interp(840, *np.transpose(election.past_days["2026 general"]))
    truth = town.results.hourly[840].sum() / town.results.turnout.sum()
    assert by_two == pytest.approx(truth, abs=0.001 if hourly_counts else 0.08)
