import re

import pytest

from app.elections.setup import DAY_MINUTES
from app.reports.spelling import read_time
from app.web.form.entry import time_to_edit
from app.web.i18n import languages
from tests.places import small_election
from tests.voter import fields_in, named_election, private_link, problems_in, sent, submit

FORM = "/e/test/report"


@pytest.fixture
def site(site):
    return site.open(small_election(), at="13:47")


def test_a_report_is_stored_with_both_times(service):
    service.open(small_election(), at="13:47")
    response = submit(service, ward="5th", precinct="０７", time="705", number="#12")
    assert (response.status_code, sent(service)) == (200, [("0507", 425, 12)])
    (stored,) = service.stored()
    assert (stored.report.arrived_at, stored.channel) == (service.now, "form")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"number": "1,204", "time": "7 PM"}, ("0507", 19 * 60, 1204)),
        ({"number": "057", "time": "7:05am", "ward": "Ward 5"}, ("0507", 425, 57)),
        ({"time": "7.05", "ward": "39A", "precinct": "2"}, ("3902", 425, 57)),
        ({"time": "19h05", "ward": "5-7", "precinct": ""}, ("0507", 19 * 60 + 5, 57)),
    ],
)
def test_the_form_takes_what_people_really_type(site, typed, meant):
    site.set_time("19:30")
    submit(site, asked="1", **typed)
    assert sent(site) == [meant]


def test_a_likely_swap_is_offered_and_never_made_silently(site):
    site.open(small_election(turnout=[40.0] * 9 + [900.0] * 18))
    asked = submit(site, time="12:00", number="350")
    assert "Did you mean ward 7, division 5?" in asked.text
    assert sent(site) == []
    submit(site, **fields_in(asked, 0))
    assert sent(site) == [("0705", 720, 350)]


def test_each_voter_gets_a_fresh_key_and_the_time_now(site):
    first = site.client.get(FORM)
    site.set_time("13:49")
    second = site.client.get(FORM)
    assert [fields_in(one)["time"] for one in (first, second)] == ["1:47 PM", "1:49 PM"]
    assert fields_in(first)["key"] != fields_in(second)["key"]
    assert first.headers["cache-control"] == "no-store"
    assert "set-cookie" not in first.headers


def test_the_judge_reads_the_default_time_in_every_language():
    for language in languages().values():
        for minute in range(0, DAY_MINUTES, 7):
            assert read_time(time_to_edit(minute, language)) == minute


def test_a_link_fills_in_the_place_as_text(site):
    response = site.client.get(FORM, params={"ward": "5", "precinct": '"><b>'})
    assert (fields_in(response)["ward"], fields_in(response)["precinct"]) == ("5", '"><b>')
    assert "<b>" not in response.text


def test_mistakes_get_messages_and_what_was_typed_is_kept(site):
    typed = {"ward": "7", "precinct": "46", "time": "15:00", "number": "0", "key": "k"}
    response = submit(site, **typed)
    assert response.status_code == 422
    assert typed.items() <= fields_in(response).items()
    assert problems_in(response).keys() == {"precinct", "time", "number"}
    assert "Did you mean ward 46, division 7?" in problems_in(response)["precinct"]
    assert sent(site) == []


def test_a_mail_voter_is_thanked_and_never_counted(site):
    response = submit(site, vote_method="mail")
    assert "Thank you for voting" in response.text
    assert "<input" not in response.text
    assert sent(site) == []


def test_an_unlikely_number_is_questioned_once(site):
    asked = submit(site, number="5000")
    assert "unusually high" in asked.text
    assert sent(site) == []
    assert 'id="thanks"' in submit(site, **fields_in(asked)).text
    assert [one.doubt for one in site.stored()] == ["high"]


def test_a_suggestion_can_be_accepted(site):
    site.set_time("19:50")
    asked = submit(site, time="750", number="281")
    assert "<dd>7:50\u202fAM</dd>" in asked.text
    assert "Did you vote at 7:50" in asked.text
    submit(site, **fields_in(asked, 0))
    assert sent(site) == [("0507", 19 * 60 + 50, 281)]


def test_a_blank_time_stays_the_time_of_first_sending(site):
    asked = submit(site, time="", number="5000")
    site.set_time("14:30")
    submit(site, **fields_in(asked))
    assert sent(site) == [("0507", 13 * 60 + 47, 5000)]


def test_a_retry_from_another_network_makes_one_report(site):
    links = {private_link(submit(site, at, key="k")) for at in ("192.0.2.1", "192.0.2.2")}
    assert len(links) == len(sent(site)) == 1


def test_a_sender_cannot_tell_that_another_sent_the_same(site):
    first, second = (submit(site, address) for address in ("192.0.2.1", "192.0.2.2"))
    assert private_link(first) != private_link(second)
    pages = {one.text.replace(private_link(one), "") for one in (first, second)}
    assert len(pages) == 1


def test_with_the_database_away_the_voter_can_try_again(site, monkeypatch):
    def away():
        raise TimeoutError

    with monkeypatch.context() as patch:
        patch.setattr(site.app.state.site.database, "write", away)
        response = submit(site, time="", number="157", key="k")
    assert (response.status_code, sent(site)) == (503, [])
    assert "try again" in response.text
    site.set_time("14:30")
    submit(site, **fields_in(response))
    assert sent(site) == [("0507", 13 * 60 + 47, 157)]


def test_a_post_from_another_site_waits_for_the_voter(site):
    typed = {"ward": "5", "precinct": "7", "time": "9:30", "number": "57"}
    response = site.client.post(FORM, data=typed, headers={"Sec-Fetch-Site": "cross-site"})
    assert typed.items() <= fields_in(response).items()
    assert sent(site) == []


@pytest.mark.parametrize(
    ("at", "days_later", "words"),
    [("06:59", 0, "have not opened yet"), ("00:00", 2, "Reports have closed")],
)
def test_outside_its_hours_the_form_says_why(site, at, days_later, words):
    site.set_time(at, days_later)
    for response in (site.client.get(FORM), submit(site)):
        assert words in response.text
        assert "<form" not in response.text
    assert sent(site) == []


def test_the_next_day_the_time_must_be_typed(site):
    site.set_time("10:00", days_later=1)
    assert fields_in(site.client.get(FORM))["time"] == ""
    assert problems_in(submit(site, time="")).keys() == {"time"}
    submit(site)
    assert sent(site) == [("0507", 570, 57)]


def test_named_precincts_are_listed_once_the_ward_is_known(site):
    site.open(named_election())
    listed = submit(site, path=f"{FORM}?list=1", ward="AB", precinct="")
    assert re.findall(r'value="(AB\d+)"', listed.text)[0] == "AB02"
    assert (problems_in(listed), sent(site)) == ({}, [])
    assert problems_in(submit(site, ward="CJ", precinct="AB02")).keys() == {"precinct"}
    submit(site, ward="AB", precinct="AB02")
    assert sent(site) == [("AB02", 570, 57)]


def test_a_single_ward_is_not_asked_for(site):
    site.open(small_election({"1": 4}))
    form = site.client.get(FORM)
    assert 'for="ward"' not in form.text
    submit(site, **fields_in(form) | {"precinct": "3", "number": "90"})
    assert sent(site) == [("103", 720, 90)]


@pytest.mark.parametrize(
    "request_parts",
    [
        {"json": {"ward": 5}},
        {"content": b"\xff=\x00", "headers": {"content-type": "application/x-www-form-urlencoded"}},
        {"files": {"ward": ("a.txt", b"5")}},
        {"data": {"ward": "\x00" * 3000, "number": "9" * 3000}},
    ],
)
def test_a_malformed_post_is_refused(site, request_parts):
    assert site.client.post(FORM, **request_parts).status_code in (400, 422)
    assert sent(site) == []


@pytest.mark.parametrize("name", ["philadelphia-2020-11", "romania-2024-12"])
def test_first_load_is_under_30_kb(site, real_day, name):
    site.open(real_day(name).election)
    for code in languages():
        page = site.client.get(f"/e/{name}/report", params={"lang": code})
        files = re.findall(r'(?:src|href)="(/static/[^"]+)"', page.text)
        assert len(files) >= 3
        responses = [page, *map(site.client.get, files)]
        assert sum(response.num_bytes_downloaded for response in responses) <= 30_000
