import pytest
from prometheus_client.parser import text_string_to_metric_families

from app.errors import InputError
from app.settings import load_settings
from tests.service import Service

BEARER = {"authorization": "Bearer a-token"}


def samples(response):
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


@pytest.fixture
def watched(sqlite_url, town):
    with Service(sqlite_url, metrics_token="a-token") as site:
        yield site.open(town.election, reports=town.reports[:30])


def test_metrics_are_off_by_default_even_on_loopback(site):
    for headers in ({}, {"authorization": "Bearer"}, BEARER):
        assert site.client.get("/metrics", headers=headers).status_code == 404


def test_metrics_need_the_token(watched):
    for given in (b"", b"Bearer another", "Bearer é".encode()):
        assert watched.client.get("/metrics", headers={"authorization": given}).status_code == 404


def test_metrics_give_the_estimates_age_the_fit_time_and_reports_by_outcome(watched):
    for number in (57, 57, 0):
        watched.post(address="192.0.2.1", ward=2, precinct=3, number=number)
    watched.refit()
    watched.set_time("12:02")
    metrics = samples(watched.client.get("/metrics", headers=BEARER))
    assert metrics["turnout_estimate_age_seconds", watched.slug] == 120
    assert metrics["turnout_fit_seconds", watched.slug] > 0
    assert metrics["turnout_reports", "received", watched.slug] == 31
    for outcome in ("stored", "repeat", "refused"):
        assert metrics["turnout_submissions_total", outcome] == 1


def test_a_fault_of_ours_is_counted_and_tells_the_sender_nothing(watched, monkeypatch):
    monkeypatch.setattr("app.web.intake.add_report", lambda *_: 1 / 0)
    response = watched.post(ward=2, precinct=3, number=57)
    assert response.status_code == 500
    assert "ZeroDivisionError" not in response.text
    metrics = samples(watched.client.get("/metrics", headers=BEARER))
    assert metrics[("turnout_errors_total",)] == 1


def test_readers_cost_no_query(site, town, monkeypatch):
    site.open(town.election, reports=town.reports)
    monkeypatch.setattr(site.app.state.site, "database", None)  # the board has its own reference
    for path in (f"/e/{site.slug}", f"/e/{site.slug}/report", "/elections", "/readyz"):
        assert site.client.get(path).status_code == 200
    assert site.estimate()["total"]


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("TURNOUT_TRUSTED_PROXIES", "10.0.0.0/8, nowhere")
    with pytest.raises(InputError, match="TURNOUT_TRUSTED_PROXIES"):
        load_settings()
