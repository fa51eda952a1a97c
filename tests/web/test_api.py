import pytest


def test_a_report_is_stored_with_both_times(service, town):
    service.open(town.election, at="13:47")
    response = service.post(ward="Ward 2", precinct=3, time="8:00am", number="#57")
    assert response.status_code == 201
    assert response.json() == {"ward": "02", "precinct": "0203", "time": "08:00", "number": 57}
    (stored,) = service.stored()
    assert (stored.report.minute, stored.report.arrived_at) == (8 * 60, service.now)


def test_time_defaults_to_now(site, town):
    site.open(town.election, at="13:47")
    assert site.post(ward=2, precinct=3, number=57).json()["time"] == "13:47"


def test_a_repeat_from_one_address_is_stored_once(service, town):
    service.open(town.election)
    report = {"ward": 2, "precinct": 3, "time": "09:00", "number": 57}
    statuses = [service.post(address="192.0.2.1", **report).status_code for _ in range(2)]
    assert statuses == [201, 200]
    assert len(service.stored()) == 1


def test_another_senders_copy_is_accepted_but_counted_once(service, town):
    service.open(town.election)
    report = {"ward": 2, "precinct": 3, "time": "09:00", "number": 57}
    assert [service.post(**report).status_code for _ in range(2)] == [201, 201]
    service.refit()
    counts = service.estimate()["reports"]
    assert (counts["received"], counts["counted"]) == (2, 1)


def test_a_retry_is_known_by_its_key_from_another_address_and_minute(service, town):
    service.open(town.election)
    assert service.post(key="k", ward=2, precinct=3, number=57).status_code == 201
    service.set_time("12:02")
    assert service.post(key="k", ward=2, precinct=3, number=57).status_code == 200
    assert service.post(key="k", ward=4, precinct=1, number=90).status_code == 201
    assert len(service.stored()) == 2


@pytest.mark.parametrize(
    ("field", "value"),
    [("ward", 99), ("precinct", "x"), ("time", "15:00"), ("number", 0), ("number", [1])],
)
def test_an_impossible_report_names_its_field(site, town, field, value):
    site.open(town.election)
    response = site.post(**{"ward": 2, "precinct": 3, "number": 57, field: value})
    assert response.status_code == 422
    assert [problem["field"] for problem in response.json()["detail"]] == [field]
    assert site.stored() == []


def test_a_doubtful_report_is_stored_and_flagged(site, town):
    site.open(town.election, reports=town.reports)
    assert site.post(ward=2, precinct=3, number=50_000).status_code == 201
    assert site.stored()[-1].doubt == "high"


def test_the_estimate_is_cacheable_and_open_to_other_origins(site, town):
    site.open(town.election, reports=town.reports)
    path = f"/api/v1/elections/{site.slug}/estimate"
    first = site.client.get(path)
    assert first.headers["access-control-allow-origin"] == "*"
    assert "set-cookie" not in first.headers
    assert (
        site.client.get(path, headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    )


def test_an_unknown_election_is_not_found(site):
    assert site.client.get("/api/v1/elections/nowhere/estimate").status_code == 404
