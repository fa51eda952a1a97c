"""The database that the settings name, as commands use it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from app.clock import system_clock
from app.settings import load_settings

if TYPE_CHECKING:
    from app.db import Database
    from app.files.stored import Stored
    from app.reports.moderation import Actor

Slug = Annotated[str, typer.Argument(help="The election's address, like springfield-2027.")]


def database() -> "closing[Database]":
    from app.db import open_database

    return closing(open_database(load_settings().database_url))


@contextmanager
def stored_election(slug: str) -> Iterator["Stored"]:
    from app.files.stored import load

    with database() as opened:
        yield load(opened, slug)


def actor() -> "Actor":
    from app.reports.moderation import Actor

    return Actor("the command line", "", system_clock())
