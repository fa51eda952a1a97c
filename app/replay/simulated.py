"""Simulated cities and days, as elections and reports."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Precinct, Results
from app.elections.place import KM_PER_DEGREE, place_of
from app.elections.setup import Setup
from app.reports.report import Report
from model.inputs import Place
from model.simulate import simulate_city, simulate_day


@dataclass(frozen=True, eq=False)
class Script:
    """A day to play: its reports in order of arrival, and how it ends."""

    election: Election
    reports: list[Report]
    results: Results | None


def simulated_city(
    date: dt.date, precincts: int = 600, wards: int = 30, reports: int = 700, seed: int = 0
) -> Script:
    import shapely

    rng = np.random.default_rng(seed)
    city = simulate_city(rng, precincts, wards, year=date.year)
    place, past = city.place, city.place.past
    labels = [f"{int(year)} {kind}" for year, kind in zip(past.year, past.kind, strict=True)]
    # On the equator, in open sea: nobody's real streets.
    outlines = shapely.transform(np.array(city.outlines), lambda km: km / KM_PER_DEGREE)
    numbers = [int(np.sum(place.ward[:index] == ward)) + 1 for index, ward in enumerate(place.ward)]
    election = Election(
        slug="simulated-city",
        setup=Setup(
            name="Simulated City general election",
            date=date,
            timezone="UTC",
            polls_open=dt.time(int(place.opens)),
            polls_close=dt.time(int(place.closes)),
            kind=place.kind,
            precinct_label="division",
            compare_with=tuple(label for label in labels if label.endswith(place.kind))[-2:],
            simulated=True,
        ),
        precincts=tuple(
            Precinct(f"{ward + 1:02d}{number:02d}", f"{ward + 1:02d}", boundary=outline.wkb)
            for ward, number, outline in zip(place.ward, numbers, outlines, strict=True)
        ),
        mail=Mail(place.registered, place.mail_sent, place.mail_returned),
        history={
            label: PastTurnout(past.turnout[:, column], past.mail[:, column])
            for column, label in enumerate(labels)
        },
    )
    return _script(rng, election, place, reports)


def simulated_day(election: Election, reports: int = 700, seed: int | None = None) -> Script:
    """An invented day in a real place."""
    return _script(np.random.default_rng(seed), election, place_of(election), reports)


def _script(rng: np.random.Generator, election: Election, place: Place, count: int) -> Script:
    day, setup = simulate_day(rng, place, count), election.setup
    reports = []
    for precinct, hour, number, delay in zip(
        day.reports.precinct, day.reports.hour, day.reports.number, day.delay, strict=True
    ):
        minute = round(hour * 60)
        arrived_at = setup.moment(minute + round(delay * 60))
        reports.append(Report(election.precincts[precinct].id, minute, int(number), arrived_at))
    hourly = {
        minute: day.count_by(minute / 60) for minute in range(setup.opens + 60, setup.closes, 60)
    }
    results = Results(day.final, hourly)
    return Script(election, sorted(reports, key=lambda report: report.arrived_at), results)
