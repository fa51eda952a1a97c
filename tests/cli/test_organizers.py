import datetime as dt
from contextlib import closing, suppress
from ipaddress import ip_address

import pytest
from typer.testing import CliRunner

from app.accounts.guessing import FREE_GUESSES, TooManyGuesses, check_password
from app.cli.organizers import organizers
from app.db import open_database
from app.errors import InputError
from tests.organizer import PASSWORD


@pytest.fixture
def run(sqlite_url, monkeypatch):
    monkeypatch.setenv("TURNOUT_DATABASE_URL", sqlite_url)
    return lambda *words, typed=None: (
        CliRunner().invoke(organizers, words, input=typed, catch_exceptions=False).stdout
    )


def signs_in(url, name, password):
    with closing(open_database(url)) as database, suppress(TooManyGuesses):
        now = dt.datetime.now(dt.UTC)
        return bool(check_password(database, name, password, ip_address("192.0.2.1"), "", now))
    return False


def test_organizers_are_added_listed_and_removed(run, sqlite_url):
    made = run("add", "Chair").split()[-1]
    assert PASSWORD not in run("add", "Clerk", "--ask", typed=f"{PASSWORD}\n" * 2)
    assert signs_in(sqlite_url, "Chair", made)
    assert signs_in(sqlite_url, "Clerk", PASSWORD)
    assert run("list") == "Chair\nClerk\n"
    run("remove", "chair")
    assert run("list") == "Clerk\n"
    with pytest.raises(InputError, match="no organizer named Chair"):
        run("reset", "Chair")


def test_a_reset_lets_someone_who_was_locked_out_straight_back_in(run, sqlite_url):
    run("add", "Chair")
    old = run("add", "Clerk").split()[-1]
    for _ in range(FREE_GUESSES):
        signs_in(sqlite_url, "Clerk", "wrong")
    assert not signs_in(sqlite_url, "Clerk", old)
    assert signs_in(sqlite_url, "Clerk", run("reset", "Clerk").split()[-1])
    assert not signs_in(sqlite_url, "Clerk", old)
