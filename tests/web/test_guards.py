import socket
from dataclasses import replace

import pytest

from app.web.guards import PUBLIC_BODY_BYTES
from tests.service import Service

JSON = {"content-type": "application/json"}
ELECTION_PAGES = ("", "/wards/01", "/report", "/press", "/widget", "/feed.atom", "/scorecard")


@pytest.fixture
def submissions(site, town):
    site.open(town.election)
    return f"/api/v1/elections/{site.slug}/submissions"


def test_a_body_declared_too_large_is_refused_before_it_is_sent(site, submissions):
    with socket.create_connection(("127.0.0.1", site.client.base_url.port), 30) as connection:
        head = f"POST {submissions} HTTP/1.1\r\nHost: a\r\nContent-Length: {10**9}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_that_grows_too_large_is_refused(site, submissions):
    for path, kind in (
        (submissions, "application/json"),
        (f"/e/{site.slug}/report", "application/x-www-form-urlencoded"),
        ("/sign-in", "application/x-www-form-urlencoded"),
    ):
        chunks = iter([b" " * (PUBLIC_BODY_BYTES // 2)] * 3)
        response = site.client.post(path, content=chunks, headers={"content-type": kind})
        assert response.status_code == 413


@pytest.mark.parametrize(
    "body",
    [
        b"[" * 16_000,
        b'{"ward":' + b"[" * 400 + b"]" * 400 + b"}",
        b'{"ward":' * 1500 + b"1" + b"}" * 1500,
        b'{"ward": 2, "precinct": 3, "number": ' + b"9" * 10_000 + b"}",
        b'{"ward": 2, "precinct": 3, "number": NaN, "time": Infinity}',
        b'{"ward": "\\ud800", "precinct": "\\u0000", "number": 1e400, "\\udfff": 1}',
        b"\xff\xfe\xfd",
        b"",
    ],
    ids=lambda body: str(len(body)),
)
def test_a_nested_or_malformed_body_is_the_senders_error(site, submissions, body):
    response = site.client.post(submissions, content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert response.json()["detail"][0]["msg"]
    assert site.stored() == []


def test_every_response_carries_the_security_headers(site, submissions):
    for path in (f"/e/{site.slug}", f"/e/{site.slug}", "/nowhere", "/sign-in", submissions):
        headers = site.client.get(path).headers
        assert headers.get_list("x-content-type-options") == ["nosniff"]
        assert "default-src 'self'" in headers["content-security-policy"]


def test_one_readers_host_header_never_reaches_another(site, town):
    site.open(town.election, reports=town.reports)
    paths = [f"/e/{site.slug}{page}" for page in ELECTION_PAGES]
    for path in (*paths, "/", "/about", "/elections", "/api", "/api/v1/elections"):
        site.client.get(path, headers={"host": "forged.example"}, follow_redirects=False)
        honest = site.client.get(path, follow_redirects=False)
        assert honest.status_code < 400
        assert "forged.example" not in f"{honest.text} {honest.headers}"


@pytest.mark.parametrize(
    ("settings", "origin"),
    [
        ({}, "https://turnout.example"),
        ({"trusted_proxies": "192.0.2.200"}, "http://turnout.example"),
        ({"public_url": "https://public.example/"}, "https://public.example"),
    ],
)
def test_links_use_https_on_a_trusted_proxys_word(sqlite_url, town, settings, origin):
    with Service(sqlite_url, **settings) as site:
        site.open(town.election)
        headers = {"host": "turnout.example", "x-forwarded-proto": "https"}
        feed = site.client.get(f"/e/{site.slug}/feed.atom", headers=headers)
    assert f"{origin}/e/{site.slug}" in feed.text


def test_a_repeated_response_still_suits_each_reader(site, town):
    site.open(replace(town.election, slug="town"), reports=town.reports)

    def get(**headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return site.client.get("/e/town", headers=named)

    for _ in range(2):
        first = get()
        assert (first.status_code, first.headers["content-encoding"]) == (200, "gzip")
        assert "content-encoding" not in get(accept_encoding="identity").headers
        assert get(accept_language="es").headers["content-language"] == "es"
        assert get(if_none_match=first.headers["etag"]).status_code == 304


def test_a_private_page_is_never_repeated(site, submissions):
    pages = {site.client.get(f"/e/{site.slug}/report").text for _ in range(2)}
    assert len(pages) == 2
