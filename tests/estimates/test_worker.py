import datetime as dt
import threading
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from app.elections.store import Visibility, get_election, revise, save_election
from app.estimates.fit import Estimator
from app.estimates.store import load_fit_states, load_headlines, load_inspection
from app.estimates.worker import Worker
from app.replay.player import pace_for
from app.reports.moderation import Actor, decide, with_ids
from app.reports.report import Standing
from app.tables import election_parts, elections, publications, reports

REPORT = {"ward": 2, "precinct": 3, "time": "09:00", "number": 57}


@pytest.fixture
def live(service, town):
    return service.open(town.election, at="12:00", reports=town.reports)


def state_of(service):
    with service.database.read() as connection:
        return load_fit_states(connection)[service.listing.id]


def change(service, **columns):
    with service.database.write() as connection:
        revise(connection, service.listing.id, **columns)


def during_the_next_fit(monkeypatch, interruption):
    estimate = Estimator.estimate

    def interrupted(*arguments):
        monkeypatch.setattr(Estimator, "estimate", estimate)
        interruption()
        return estimate(*arguments)

    monkeypatch.setattr(Estimator, "estimate", interrupted)


def test_it_refits_for_a_report_an_act_or_a_new_minute_and_for_nothing_else(live):
    counted, version = live.estimate()["reports"]["counted"], state_of(live).version
    live.refit()
    assert state_of(live).version == version

    live.post(**REPORT)
    live.refit()
    assert live.estimate()["reports"]["counted"] == counted + 1

    with live.database.write() as connection:
        last, actor = with_ids([live.stored()[-1].id]), Actor("Organizer", "", live.now)
        decide(connection, live.listing.id, last, Standing.EXCLUDED, actor, "a report")
    live.refit()
    assert live.estimate()["reports"]["counted"] == counted

    live.set_time("12:01")
    live.refit()
    assert live.estimate()["as_of"][11:16] == "12:01"
    with live.database.read() as connection:
        assert len(load_headlines(connection, live.listing.id)) == 4


def test_it_publishes_the_estimate_that_the_command_gives(live, town):
    sent = [one.report for one in live.stored()]
    with live.database.read() as connection:
        published = load_inspection(connection, live.listing.id).document
    assert published == Estimator(town.election).estimate(sent, 12 * 60).document


def test_a_report_that_commits_after_a_later_id_is_not_missed(live):
    live.post(**REPORT)
    with live.database.write() as connection:
        last = connection.execute(select(reports).order_by(reports.c.id.desc())).first()
        connection.execute(update(reports).where(reports.c.id == last.id).values(id=last.id + 9))
    live.refit()
    counted = live.estimate()["reports"]["counted"]
    with live.database.write() as connection:
        connection.execute(reports.insert(), last._asdict() | {"number": 58, "repeat_key": None})
    live.refit()
    assert live.estimate()["reports"]["counted"] == counted + 1


def test_a_failed_fit_leaves_the_last_estimate_up_marked_stale_until_a_retry(live, monkeypatch):
    before = live.estimate()
    during_the_next_fit(monkeypatch, lambda: 1 / 0)
    live.set_time("12:01")
    live.refit()
    live.refit()
    assert live.estimate() == before | {"stale": True}
    assert "ZeroDivisionError" in state_of(live).error

    live.now += dt.timedelta(seconds=11)
    live.refit()
    assert not live.estimate()["stale"]
    assert live.estimate()["as_of"] > before["as_of"]


@pytest.mark.parametrize(
    ("table", "key", "damage"),
    [
        (election_parts, "election_id", {"content": b"not gzip"}),
        (publications, "election_id", {"public": b"not gzip"}),
        (reports, "election_id", {"decision": "unheard of"}),
        (elections, "id", {"setup": {"name": "no date"}}),
    ],
    ids=["parts", "publication", "reports", "settings"],
)
def test_one_elections_bad_data_never_stops_another(service, town, table, key, damage):
    service.open(replace(town.election, slug="damaged"), reports=town.reports[:20])
    damaged = service.listing.id
    service.open(town.election, reports=town.reports[:20])
    with service.database.write() as connection:
        connection.execute(update(table).where(table.c[key] == damaged).values(damage))
        connection.execute(update(elections).values(version=elections.c.version + 1))
    service.set_time("12:01")
    assert service.post(**REPORT).status_code == 201
    service.refit()
    estimate = service.estimate()
    assert (estimate["reports"]["received"], estimate["stale"]) == (21, False)
    if table is not elections:
        assert service.client.get("/api/v1/elections/damaged/estimate").json()["stale"]


def test_an_estimate_goes_stale_when_no_worker_keeps_up_with_the_clock(live):
    live.set_time("12:02")
    assert not live.estimate()["stale"]
    live.set_time("12:05")
    assert live.estimate()["stale"]


def test_an_estimate_is_not_stale_as_the_polls_open_or_after_they_close(site, town):
    site.open(town.election, at="05:00")
    site.set_time("07:01")
    assert not site.estimate()["stale"]
    site.open(town.election, at="20:00", reports=town.reports)
    site.set_time("23:00")
    assert not site.estimate()["stale"]


def test_a_pause_freezes_the_public_estimate_but_not_the_organizers(live):
    before = live.estimate()
    change(live, paused=True)
    live.post(**REPORT)
    live.set_time("20:00")
    live.refit()
    live.set_time("21:00")
    assert live.estimate() == before | {"paused": True}
    with live.database.read() as connection:
        private = load_inspection(connection, live.listing.id).document
    assert private["reports"]["received"] == before["reports"]["received"] + 1

    change(live, paused=False)
    live.refit()
    assert live.estimate()["reports"] == private["reports"]


def test_a_pause_stops_the_fit_in_hand_from_being_published(live, monkeypatch):
    before = live.estimate()
    during_the_next_fit(monkeypatch, lambda: change(live, paused=True))
    live.post(**REPORT)
    live.refit()
    assert live.estimate() == before | {"paused": True}


def test_a_worker_that_was_taken_for_dead_cannot_publish_over_its_successor(live, monkeypatch):
    successor = Worker(live.database, clock=live.clock)

    def take_over():
        live.post(**REPORT)
        live.now += dt.timedelta(seconds=6)
        successor.step()

    received = live.estimate()["reports"]["received"]
    during_the_next_fit(monkeypatch, take_over)
    live.set_time("12:01")
    live.refit()
    assert state_of(live).worker == successor.name
    assert live.estimate()["reports"]["received"] == received + 1


def test_a_worker_whose_fit_never_ends_ends_its_process(site, town, monkeypatch):
    site.open(town.election, reports=town.reports).post(**REPORT)
    ended, in_time = threading.Event(), []

    def hang():
        monkeypatch.setattr("app.estimates.worker.STUCK_SECONDS", 0)
        in_time.append(ended.wait(30))
        ended.set()

    monkeypatch.setattr("os._exit", lambda _: ended.set())
    during_the_next_fit(monkeypatch, hang)
    site.worker.run(stop=ended)
    assert in_time == [True]


def test_a_living_workers_election_is_left_alone(live):
    live.post(**REPORT)
    before = state_of(live)
    Worker(live.database, clock=live.clock).step()
    assert state_of(live) == before


@pytest.mark.parametrize("kind", ["public", "draft", "replay"])
def test_addresses_are_erased_a_week_after_the_election(service, town, kind):
    service.open(town.election, at="20:00")
    for number in range(1, 31):
        service.post(address="192.0.2.1", **REPORT | {"number": number})
    service.refit()
    if kind == "draft":
        change(service, visibility=Visibility.DRAFT)
    if kind == "replay":
        with service.database.write() as connection:
            pace = pace_for(town.election.setup, service.now, 60)
            save_election(connection, town.election, pace=pace)

    def traces():
        with service.database.read() as connection:
            kept = connection.execute(select(reports.c.source, reports.c.repeat_key)).all()
            return {*sum(map(tuple, kept), ()), get_election(connection, service.slug).address_key}

    service.set_time("19:59", days_later=7)
    service.refit()
    assert None not in traces()
    service.set_time("20:00", days_later=7)
    service.refit()
    assert traces() == {None}
    change(service, notice="A refit after the erasure")
    service.refit()
    assert sum(one.report.standing is Standing.HELD for one in service.stored()) == 5


def test_one_address_has_a_different_hash_in_each_election(site, town):
    sources = []
    for slug in ("first", "second"):
        site.open(replace(town.election, slug=slug)).post(address="192.0.2.1", **REPORT)
        sources += [one.source for one in site.stored()]
    assert len(set(sources)) == 2
