import datetime as dt
import re

from fastapi.routing import iter_route_contexts

from app.accounts.first_run import first_organizer_path
from app.accounts.guessing import FREE_GUESSES
from app.accounts.organizers import create_organizer
from app.accounts.sessions import start_session
from app.elections.store import Visibility
from app.files.succession import blank_election
from app.tables import metadata
from app.web.console.access import SESSION_COOKIE
from tests.organizer import NAME, PASSWORD, Console, words

# Every other write, and every other page of the console's or set-up's, must be private.
OPEN = {
    "/sign-in",
    "/welcome/{token}",
    "/v/{token}",
    "/e/{slug}/report",
    "/e/{slug}/report/{token}",
    "/api/v1/elections/{slug}/submissions",
}


def private_routes(site):
    values = {"slug": site.slug, "purpose": "mail"}
    for route in iter_route_contexts(site.app.routes):
        for method in sorted(route.methods - {"OPTIONS"}):
            organizers = route.endpoint.__module__.startswith(("app.web.console", "app.web.setup"))
            writes = method not in ("GET", "HEAD")
            if route.path not in OPEN and (organizers or writes or "console" in route.path):
                yield method, re.sub(r"{(\w+)}", lambda name: values.get(name[1], "1"), route.path)


def everything_stored(site):
    with site.database.read() as connection:
        return [connection.execute(table.select()).all() for table in metadata.sorted_tables]


def test_every_private_route_refuses_a_visitor_who_is_signed_out(day):
    console, left = Console(day), Console(day)
    left.post("/console/sign-out")
    with day.database.write() as connection:
        clerk = create_organizer(connection, "Clerk", PASSWORD)
        expired = start_session(connection, clerk, day.now - dt.timedelta(hours=25))
    visitors = [{}, left.headers, *({"cookie": f"{SESSION_COOKIE}={t}"} for t in (expired, "x"))]
    before, routes = everything_stored(day), list(private_routes(day))
    assert len(routes) > 35

    for method, path in routes:
        for headers in visitors:
            response = day.client.request(method, path, data={"csrf": left.csrf}, headers=headers)
            assert response.status_code == 303, (method, path)
            assert response.headers["location"].startswith("/sign-in")
            assert not response.content
        if method == "GET":
            response = console.get(path)
            assert response.status_code == 200, path
            assert response.headers["cache-control"] == "no-store"
    assert everything_stored(day) == before


def test_every_private_write_refuses_a_forged_request(day):
    console, other = Console(day), Console(day)
    before = everything_stored(day)
    writes = [(method, path) for method, path in private_routes(day) if method != "GET"]
    assert len(writes) > 20

    for method, path in writes:
        for fields, headers in (
            ({}, {}),
            ({"csrf": "é"}, {}),
            ({"csrf": other.csrf}, {}),
            ({"csrf": console.csrf}, {"sec-fetch-site": "cross-site"}),
            ({"csrf": console.csrf}, {"sec-fetch-site": "same-site"}),
        ):
            data = {"decision": "excluded", "paused": "true", "name": "Forged"} | fields
            response = day.client.request(
                method, path, data=data, headers=console.headers | headers
            )
            assert response.status_code == 403, (path, fields, headers)
    assert everything_stored(day) == before

    for _, path in writes:
        assert Console(day).post(path).status_code in (200, 404, 422), path


def test_every_page_of_the_day_opens_on_a_blank_draft(site, town):
    site.open(blank_election("blank", town.election.setup), visibility=Visibility.DRAFT)
    console = Console(site)
    for method, path in private_routes(site):
        if "/blank" in path and "/setup" not in path:
            response = console.get(path) if method == "GET" else console.post(path)
            expected = (404,) if path.endswith("/1") else (200,) if method == "GET" else (422,)
            assert response.status_code in expected, (method, path)


def sign_in(site, password=PASSWORD, to="", name=NAME, **headers):
    fields = {"name": name, "password": password}
    response = site.client.post("/sign-in", params={"next": to}, data=fields, headers=headers)
    site.client.cookies.clear()
    return response


def test_signing_in_returns_to_the_console_alone_with_a_guarded_cookie(site):
    Console(site)
    response = sign_in(site, to="/console/organizers", origin="https://turnout.example")
    assert response.headers["location"] == "/console/organizers"
    cookie = response.headers.get_list("set-cookie")[0]
    assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/console"} <= set(cookie.split("; "))
    assert sign_in(site, to="//turnout.example/console/").headers["location"] == "/console/"
    assert sign_in(site, **{"sec-fetch-site": "cross-site"}).status_code == 403


def test_wrong_passwords_end_in_a_wait(site):
    Console(site)
    assert {sign_in(site, "wrong").status_code for _ in range(FREE_GUESSES)} == {403}
    response = sign_in(site)
    assert (response.status_code, response.headers["retry-after"]) == (429, "60")
    site.now += dt.timedelta(minutes=1)
    assert sign_in(site).status_code == 303


def test_a_new_site_has_no_account_until_its_link_is_used(site):
    assert "There is no organizer yet" in words(site.client.get("/sign-in"))
    with site.database.write() as connection:
        link = first_organizer_path(connection, site.now)
    assert site.client.get(link + "x").status_code == 404
    statuses = [
        site.client.post(link, data={"name": NAME, "password": password}).status_code
        for password in ("short", PASSWORD, PASSWORD)
    ]
    assert statuses == [422, 303, 404]
    assert "no elections yet" in words(site.client.get("/console/"))


def test_an_organizer_adds_and_removes_another_and_changes_their_password(site):
    console, page = Console(site), "/console/organizers"
    password = re.search(r'id="secret">([^<]+)', console.post(page, name="Clerk").text)[1]
    assert sign_in(site, password, name="Clerk").status_code == 303
    console.press(console.get(page), "Remove and sign out")
    assert sign_in(site, password, name="Clerk").status_code == 403

    change = {"current": "wrong", "password": "another password"}
    assert "not your current password" in words(console.post(f"{page}/password", **change))
    console.post(f"{page}/password", **change | {"current": PASSWORD})
    assert console.get(page).status_code == 303
    assert sign_in(site, "another password").status_code == 303
