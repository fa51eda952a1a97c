import re

import pytest

from app.reports.report import Standing
from app.web.form.private_link import report_id_in, token_for
from tests.places import small_election
from tests.voter import fields_in, private_link, problems_in, sent, submit


@pytest.fixture
def link(site):
    return private_link(submit(site.open(small_election())))


def test_a_token_opens_only_its_own_report_under_its_own_key():
    token = token_for(b"key", 41)
    assert report_id_in(b"key", token) == 41
    assert report_id_in(b"other key", token) is None
    for position, letter in enumerate(token):
        altered = token[:position] + ("B" if letter == "A" else "A") + token[position + 1 :]
        assert report_id_in(b"key", altered) is None


def test_a_voter_corrects_and_then_withdraws(service):
    link = private_link(submit(service.open(small_election())))
    shown = fields_in(service.client.get(link))
    assert [shown[name] for name in ("ward", "precinct", "time", "number")] == [
        *("5", "7", "9:30 AM", "57")
    ]
    for _ in range(2):
        assert "is corrected" in submit(service, path=link, **shown | {"number": "75"}).text
    assert sent(service) == [("0507", 570, 75)]
    for _ in range(2):
        assert "is withdrawn" in service.client.post(link, data={"withdraw": 1}).text
    assert "is withdrawn" in submit(service, path=link, number="60").text
    (stored,) = service.stored()
    assert (stored.report.standing, stored.report.number) == (Standing.WITHDRAWN, 75)


def test_a_withdrawn_report_can_be_sent_anew(site, link):
    site.client.post(link, data={"withdraw": 1})
    assert private_link(submit(site)) != link
    assert site.stored()[-1].report.standing is Standing.COUNTED


def test_a_correction_is_judged_and_questioned_like_a_report(site, link):
    assert problems_in(submit(site, path=link, ward="99")).keys() == {"ward"}
    asked = submit(site, path=link, number="5000")
    assert sent(site) == [("0507", 570, 57)]
    submit(site, path=link, **fields_in(asked))
    assert (site.stored()[0].report.number, site.stored()[0].doubt) == (5000, "high")


def test_a_correction_cannot_be_later_than_the_report_was_sent(site, link):
    site.set_time("16:00")
    assert (
        "first sent this report at 12:00"
        in problems_in(submit(site, path=link, time="3pm"))["time"]
    )


def test_after_reports_close_it_can_only_be_withdrawn(site, link):
    site.set_time("09:00", days_later=3)
    assert 'name="number"' not in site.client.get(link).text
    assert submit(site, path=link, number="60").status_code == 422
    site.client.post(link, data={"withdraw": 1})
    assert site.stored()[0].report.standing is Standing.WITHDRAWN


@pytest.mark.parametrize("token", ["A" * 32, "1", "é" * 32])
def test_a_wrong_link_opens_nothing(site, link, token):
    path = f"/e/test/report/{token}"
    assert site.client.get(path).status_code == 404
    assert site.client.post(path, data={"withdraw": 1}).status_code == 404


def test_the_link_stays_out_of_caches_referrers_and_shares(site, link):
    thanks = submit(site)
    for response in (thanks, site.client.get(link)):
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["referrer-policy"] == "no-referrer"
    sharing = re.search(r'id="sharing">(.*?)</p>', thanks.text, re.DOTALL)[1]
    assert f'"{site.url}/e/test/report"' in sharing
    assert link.rpartition("/")[2] not in sharing + str(thanks.url)
