import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import ip_address

import pytest

from app.accounts.first_run import create_first_organizer, first_organizer_path, is_invited
from app.accounts.guessing import FREE_GUESSES, TooManyGuesses, browser_mark, check_password
from app.accounts.organizers import (
    create_organizer,
    list_organizers,
    remove_organizer,
    set_password,
)
from app.accounts.sessions import SESSION_LENGTH, end_session, signed_in, start_session
from app.errors import InputError
from app.tables import metadata
from tests.organizer import PASSWORD

NOW = dt.datetime(2026, 11, 3, 12, tzinfo=dt.UTC)


@pytest.fixture
def chair(database):
    with database.write() as connection:
        return create_organizer(connection, "Chair", PASSWORD)


def guess(database, password, address="192.0.2.1", mark="", minutes=0, name="Chair"):
    at = NOW + dt.timedelta(minutes=minutes)
    return check_password(database, name, password, ip_address(address), mark, at)


def test_a_name_is_one_account_however_it_is_typed(database, chair):
    assert guess(database, PASSWORD, name=" CHAIR ") == chair
    assert guess(database, PASSWORD.upper()) is None
    assert guess(database, PASSWORD, name="Clerk") is None
    for name, password, cause in (
        ("chair", PASSWORD, "already"),
        (" ", PASSWORD, "Enter a name"),
        ("a\0b", PASSWORD, "printable"),
        ("The Voter", PASSWORD, "for voters"),
        ("Clerk", "too short", "12 to 200"),
    ):
        with pytest.raises(InputError, match=cause), database.write() as connection:
            create_organizer(connection, name, password)


def test_a_session_ends_by_age_sign_out_new_password_or_removal(database, chair):
    with database.write() as connection:
        clerk = create_organizer(connection, "Clerk", PASSWORD)
        phone, laptop, other = (
            start_session(connection, one, NOW) for one in (chair, chair, clerk)
        )

        def open_at(at):
            return [token for token in (phone, laptop, other) if signed_in(connection, token, at)]

        assert open_at(NOW + SESSION_LENGTH - dt.timedelta(seconds=1)) == [phone, laptop, other]
        assert open_at(NOW + SESSION_LENGTH) == []
        end_session(connection, phone)
        assert open_at(NOW) == [laptop, other]
        set_password(connection, "Chair", "another password")
        assert open_at(NOW) == [other]
        remove_organizer(connection, "Clerk")
        assert open_at(NOW) == []
        with pytest.raises(InputError, match="last organizer"):
            remove_organizer(connection, "Chair")


def test_the_database_holds_no_password_token_or_address(database, chair):
    guess(database, "a wrong password")
    with database.write() as connection:
        token = start_session(connection, chair, NOW)
        stored = repr([connection.execute(one.select()).all() for one in metadata.sorted_tables])
    assert "Chair" in stored
    assert not any(secret in stored for secret in (PASSWORD, token, "a wrong", "192.0.2.1"))


def test_guessing_slows_down_for_the_guesser_alone(database, chair):
    for n in range(FREE_GUESSES):
        assert guess(database, "wrong", f"2001:db8::{n}") is None
    minutes = 0
    for wait in (1, 2, 4, 8, 15, 15):
        with pytest.raises(TooManyGuesses) as refused:
            guess(database, PASSWORD, "2001:db8::ff", minutes=minutes)
        assert refused.value.seconds == 60 * wait
        minutes += wait
        assert guess(database, "wrong", "2001:db8::ff", minutes=minutes) is None
    assert guess(database, PASSWORD, "192.0.2.1", minutes=minutes) == chair
    assert guess(database, PASSWORD, "2001:db8::ff", browser_mark(chair), minutes) == chair


def test_guesses_sent_together_get_no_more_tries(database, chair):
    def was_checked(_):
        with suppress(TooManyGuesses):
            return guess(database, "wrong") is None
        return False

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(was_checked, range(16))) == FREE_GUESSES


def test_the_first_run_link_makes_one_organizer_within_a_day(database):
    with database.write() as connection:
        token = first_organizer_path(connection, NOW).rpartition("/")[2]
        assert not is_invited(connection, token, NOW + dt.timedelta(days=1))
        assert not is_invited(connection, token[::-1], NOW)

    def create(name):
        with suppress(InputError), database.write() as connection:
            create_first_organizer(connection, token, name, PASSWORD, NOW)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(create, "ABCD"))
    with database.write() as connection:
        assert len(list_organizers(connection)) == 1
        assert first_organizer_path(connection, NOW) is None
