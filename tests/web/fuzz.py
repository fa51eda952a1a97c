"""Coverage-guided fuzzing of everything a voter can send. It needs atheris, and is no part of CI.

python -m tests.web.fuzz fields -max_total_time=120
python -m tests.web.fuzz requests -max_total_time=120
"""

import asyncio
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["app"]):
    import httpx

    from app.estimates.expected import expected_counts
    from app.reports.doubts import doubt_about
    from app.reports.judge import LARGEST_NUMBER, Refusal, judge
    from app.reports.report import Typed
    from tests.places import small_election
    from tests.service import Service
    from tests.voter import named_election

ELECTIONS = (
    small_election({"05": 9, "07": 6, "39": 4}),
    small_election({"1": 4}, polls_open="18:00", polls_close="02:00"),
    named_election(),
)
FIELDS = (
    "5|7|9:30|57|",
    "Ward 39A|div. 2nd|7.05 p.m.|#1,204|in person",
    "5-7||下午7点05分|５７号|at the polls",
    "AB|Întregalde|19h05|no. 57th|by mail",
)
REQUESTS = (
    '0[2001:db8::1]:443, 127.0.0.1\n{"ward": 5, "precinct": "7", "time": 9.3, "number": 5e1}',
    '0::ffff:192.0.2.1\n{"ward": "\\u0035", "precinct": [{}], "vote_method": null}',
    "1192.0.2.1:80\nward=5&precinct=7&time=9%3A30&number=57&key=k&asked=1&vote_method=in+person",
    '2\n--b\r\nContent-Disposition: form-data; name="ward"\r\n\r\n5\r\n--b--\r\n',
)


def fields(data):
    texts = data.decode(errors="replace").split("|")
    typed = Typed(*(texts + [""] * 5)[:5])
    for election in ELECTIONS:
        for arrived_at in (None, election.setup.moment(len(data) * 97 % 3000)):
            with suppress(Refusal):
                report = judge(election, typed, arrived_at)
                assert report.precinct in election.precinct_index
                assert 1 <= report.number <= LARGEST_NUMBER
                doubt_about(election, report, expected_counts(election, None))


def requests_to(site):
    """A first byte picks the route, the rest of its line is X-Forwarded-For, and then the body."""
    client = httpx.AsyncClient(transport=httpx.ASGITransport(site.app), base_url="http://site")
    routes = (
        (f"/api/v1/elections/{site.slug}/submissions", "application/json"),
        (f"/e/{site.slug}/report", "application/x-www-form-urlencoded"),
        (f"/e/{site.slug}/report", "multipart/form-data; boundary=b"),
    )
    loop = asyncio.new_event_loop()

    def request(data):
        line, _, body = data.partition(b"\n")
        path, kind = routes[sum(line[:1]) % len(routes)]
        headers = {"content-type": kind, "x-forwarded-for": line[1:]}
        response = loop.run_until_complete(client.post(path, content=body, headers=headers))
        assert response.status_code < 500

    return request


def main(target, *options):
    with tempfile.TemporaryDirectory() as folder, Service(f"sqlite:///{folder}/a.db") as site:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for name, seed in enumerate(FIELDS if target == "fields" else REQUESTS):
            (corpus / str(name)).write_text(seed)
        check = fields if target == "fields" else requests_to(site.open(ELECTIONS[0]))
        atheris.Setup(["fuzz", str(corpus), "-timeout=5", *options], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
