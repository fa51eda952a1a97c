import csv
import datetime as dt
from dataclasses import replace

import pytest

from app.clock import system_clock
from app.elections.store import Visibility, get_election, save_election
from app.errors import InputError
from app.estimates.fit import Estimator
from app.estimates.store import load_inspection
from app.replay.rehearsal import start_rehearsal
from app.reports.spelling import read_time
from app.reports.store import count_reports
from tests.service import Service


def arrival(stated):
    """That day has no timestamps, and a few afternoons typed as mornings."""
    minute = read_time(stated)
    return minute if minute >= 7 * 60 else minute + 12 * 60


@pytest.mark.parametrize("model", ["standard", "classic"])
def test_a_real_day_through_the_service_ends_as_the_command_does(
    postgresql_url, shared, real_day, model
):
    day = real_day("philadelphia-2018-05")
    with (shared / "elections" / day.election.slug / "submissions.csv").open() as file:
        rows = sorted(list(csv.reader(file))[1:], key=lambda row: arrival(row[3]))
    with Service(postgresql_url, model=model) as service:
        service.open(day.election, at="07:00")
        for count, (_, ward, precinct, time, number) in enumerate(rows):
            service.now = day.election.setup.moment(arrival(time))
            service.post(ward=ward, precinct=precinct, time=time, number=number)
            if count == len(rows) // 2:
                service.refit()
        service.set_time("23:00")
        service.refit()
        with service.database.read() as connection:
            served = load_inspection(connection, service.listing.id).document
    assert served == Estimator(day.election, model).estimate(day.reports, 1200).document


def test_a_rehearsal_plays_a_whole_day_apart_from_the_real_election(database, town):
    with database.write() as connection:
        real = save_election(connection, town.election)
    start = system_clock()

    def hurried():
        return start + (system_clock() - start) * 1000 + dt.timedelta(seconds=1)

    rehearsal, player = start_rehearsal(database, town.election, hurried)
    player.join()
    with database.read() as connection:
        assert count_reports(connection, real.id) == 0
        assert count_reports(connection, rehearsal.id) > 100
        assert get_election(connection, rehearsal.slug).has_results
        assert get_election(connection, real.slug) == real
    assert rehearsal.setup.simulated


def test_a_rehearsal_never_replaces_a_real_election(database, town):
    namesake = replace(town.election, slug=f"{town.election.slug}-rehearsal")
    with database.write() as connection:
        save_election(connection, namesake, Visibility.PUBLIC)
    with pytest.raises(InputError, match="real election"):
        start_rehearsal(database, town.election, system_clock)
