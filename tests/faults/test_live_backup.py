from app.estimates.fit import Estimator
from app.estimates.store import load_inspection
from app.reports.spelling import read_time
from tests.faults.voters import Voters


def test_a_backup_taken_while_live_restores_to_a_site_that_carries_on(
    request, go_live, deploy, database_url, tmp_path, town
):
    live, site, voters = go_live(database_url)
    file, acknowledged = tmp_path / "noon.backup", list(voters.acknowledged)
    assert live.run("backup", file).stdout.startswith("Saved 1 election and ")
    voters.audit(site)
    site.kill()

    on_sqlite = database_url.startswith("sqlite")
    empty = f"{database_url}2" if on_sqlite else request.getfixturevalue("postgres").new_database()
    restored = deploy(empty)
    assert restored.run("restore", file).stdout.startswith("Restored 1 election and ")
    restored.election, restored.listing, restored.api = live.election, live.listing, live.api
    facts = [one.report for one in restored.stored()]
    assert facts == [one.report for one in live.stored() if one.report in facts]
    assert set(acknowledged) <= {(one.precinct, one.minute, one.number) for one in facts}

    # Every voter sends again, as after a real loss: what the backup holds is not counted twice.
    site = restored.serve()
    again = restored.enter_context(Voters(restored, site))
    again.send(len(voters.acknowledged))
    again.audit(site)
    assert 200 in again.statuses
    with restored.database.read() as connection:
        published = load_inspection(connection, restored.listing.id).document
    reports, minute = (
        [one.report for one in restored.stored()],
        read_time(published["as_of"][11:16]),
    )
    assert published == Estimator(town.election).estimate(reports, minute).document
