"""turnout organizer"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.configured import database

if TYPE_CHECKING:
    from sqlalchemy import Connection

organizers = typer.Typer(help="Add, reset, list and remove organizers.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name that they sign in with.")]
Ask = Annotated[bool, typer.Option("--ask", help="Type a password instead of getting one made.")]


@contextmanager
def _transaction() -> Iterator["Connection"]:
    with database() as opened, opened.write() as connection:
        yield connection


def _password(ask: bool) -> str:
    from app.accounts.passwords import random_password

    if ask:
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return random_password()


@organizers.command()
def add(name: Name, ask: Ask = False) -> None:
    """Add an organizer and print their password."""
    from app.accounts.organizers import create_organizer

    password = _password(ask)
    with _transaction() as connection:
        organizer = create_organizer(connection, name, password)
    typer.echo(f"Added {organizer.name}." + ("" if ask else f" Password: {password}"))


@organizers.command()
def reset(name: Name, ask: Ask = False) -> None:
    """Give an organizer a new password, and sign them out everywhere."""
    from app.accounts.guessing import forget_guesses
    from app.accounts.organizers import set_password

    password = _password(ask)
    with _transaction() as connection:
        organizer = set_password(connection, name, password)
        forget_guesses(connection)
    typer.echo(f"Reset {organizer.name}." + ("" if ask else f" Password: {password}"))


@organizers.command("list")
def list_() -> None:
    """Print every organizer's name."""
    from app.accounts.organizers import list_organizers

    with _transaction() as connection:
        for organizer in list_organizers(connection):
            typer.echo(organizer.name)


@organizers.command()
def remove(name: Name) -> None:
    """Remove an organizer. Their acts stay in the log."""
    from app.accounts.organizers import remove_organizer

    with _transaction() as connection:
        remove_organizer(connection, name)
    typer.echo(f"Removed {name}.")
