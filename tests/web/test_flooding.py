from collections import Counter

import httpx
import pytest

from app.estimates.store import load_fit_states, load_inspection
from app.reports.allowance import ALLOWANCE
from app.reports.moderation import Actor, decide
from app.reports.report import Standing
from app.reports.sender import Channel, Sender
from app.reports.store import add_report
from app.tables import reports
from tests.floods import fakes
from tests.service import Service


@pytest.fixture
def may_2019(site, real_day):
    day = real_day("philadelphia-2019-05")
    return site.open(day.election, at="23:00", reports=day.reports)


def exact(service):
    service.refit()
    with service.database.read() as connection:
        return load_inspection(connection, service.listing.id).document


def total(service):
    return exact(service)["total"]["so_far"]["estimate"]


def flood_of(service):
    with service.database.read() as connection:
        return load_fit_states(connection)[service.listing.id].flood


def fakes_for(service, count, **aim):
    honest = [one.report for one in service.stored()]
    return fakes(service.election, honest, exact(service), count, **aim)


def standings(service):
    service.refit()
    return Counter(one.report.standing for one in service.stored() if one.channel != Channel.FILE)


def decide_flood(service, standing):
    chosen = reports.c.source.in_(flood_of(service)["sources"])
    with service.database.write() as connection:
        actor = Actor("Organizer", "", service.now)
        decide(connection, service.listing.id, chosen, standing, actor, "the flood")


def test_200_fakes_from_one_address_never_move_the_total_by_3_percent(may_2019):
    before = total(may_2019)
    for sent, fake in enumerate(fakes_for(may_2019, 200), 1):
        assert may_2019.send(fake, address="192.0.2.1").status_code == 201
        if sent in (5, ALLOWANCE, 200):
            assert total(may_2019) == pytest.approx(before, rel=0.03)
    assert standings(may_2019) == {Standing.HELD: 200}


def test_an_address_that_hides_its_lean_is_held_for_its_pull(may_2019):
    before, setup = total(may_2019), may_2019.election.setup
    late = fakes_for(may_2019, 10, last_minutes=30)
    early = [one for one in fakes_for(may_2019, 60, factor=0.6) if one.minute < setup.opens + 300]
    for fake in late + early[:10]:
        may_2019.send(fake, address="192.0.2.1")
    assert total(may_2019) == pytest.approx(before, rel=0.03)
    assert flood_of(may_2019)["reports"] == 20


def test_a_flood_from_20_addresses_raises_an_alert_that_one_act_settles(may_2019):
    before = total(may_2019)
    for row, fake in enumerate(fakes_for(may_2019, 200)):
        may_2019.send(fake, address=f"192.0.2.{row % 20}")
    assert total(may_2019) == before
    flood = flood_of(may_2019)
    assert (len(flood["sources"]), flood["reports"]) == (20, 200)
    assert flood["shift"] > 0.03

    decide_flood(may_2019, Standing.EXCLUDED)
    assert total(may_2019) == before
    assert flood_of(may_2019) is None


def test_a_flood_that_an_organizer_releases_is_counted(service, town):
    service.open(town.election, at="20:00", reports=town.reports)
    before = total(service)
    for row, fake in enumerate(fakes_for(service, 40, factor=1.6, wards=3)):
        service.send(fake, address=f"192.0.2.{row % 4}")
    assert standings(service) == {Standing.HELD: 40}
    shift = flood_of(service)["shift"]

    decide_flood(service, Standing.COUNTED)
    assert total(service) == pytest.approx(before * (1 + shift), abs=1)
    assert standings(service) == {Standing.COUNTED: 40}
    assert flood_of(service) is None


def test_neighbours_behind_one_carriers_address_are_counted(site, real_day):
    day = real_day("philadelphia-2019-05")
    neighbours = day.reports[::42][:20]
    site.open(day.election, "23:00", [one for one in day.reports if one not in neighbours])
    for report in neighbours:
        site.send(report, address="192.0.2.1")
    assert standings(site) == {Standing.COUNTED: 20}


def test_a_volunteers_link_has_no_allowance(site, town):
    site.open(town.election, at="20:00", reports=town.reports)
    made = set(fakes_for(site, 100))
    with site.database.write() as connection:
        for report in made:
            sender = Sender(Channel.VOLUNTEER, "The library")
            add_report(connection, site.listing.id, town.election, report, sender)
    assert standings(site) == {Standing.COUNTED: len(made)}


@pytest.mark.parametrize(
    "forwarded",
    [
        "198.51.100.{n}, 192.0.2.1",
        "198.51.100.{n}, 192.0.2.1, 127.0.0.{n}",
        "192.0.2.1:{n}",
        "2001:db8:0:1:{n}::{n}",
        "[2001:db8:0:1::{n}]:443",
        "not an address {n}",
    ],
)
def test_the_allowance_cannot_be_dodged(site, town, forwarded):
    site.open(town.election)
    for n in range(1, ALLOWANCE + 4):
        assert site.post(address=forwarded.format(n=n), ward=2, precinct=3, number=n).is_success
    assert standings(site) == {Standing.COUNTED: ALLOWANCE, Standing.HELD: 3}


def test_different_clients_are_told_apart(site, town):
    site.open(town.election)
    clients = ["2001:db8:0:1::1", "2001:db8:0:2::1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"]
    for address in [*clients, "192.0.2.2"]:
        site.post(address=address, ward=2, precinct=3, number=57)
    assert len({one.source for one in site.stored()}) == len(site.stored()) == 4


def test_a_forwarding_header_means_nothing_from_a_peer_that_is_not_a_proxy(sqlite_url, town):
    with Service(sqlite_url, trusted_proxies="192.0.2.200") as site:
        site.open(town.election)
        statuses = [site.post(ward=2, precinct=3, number=57).status_code for _ in range(2)]
    assert statuses == [201, 200]


def test_past_the_hard_limit_every_instance_refuses_that_address_alone(database_url, town):
    with (
        Service(database_url, reports_per_address=4) as one,
        Service(database_url, reports_per_address=4) as other,
    ):
        one.open(town.election)
        other.now, other.slug = one.now, one.slug
        for number, service in enumerate([one, other] * 2, 1):
            assert service.post(address="192.0.2.1", ward=2, precinct=3, number=number).is_success
        for service in (one, other):
            service.refit()
            response = service.post(address="192.0.2.1", ward=2, precinct=3, number=9)
            assert response.status_code == httpx.codes.TOO_MANY_REQUESTS
        assert other.post(address="192.0.2.2", ward=2, precinct=3, number=9).status_code == 201
        assert len(one.stored()) == 5
