"""turnout backup and turnout restore"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.configured import database


def backup(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Save the whole database to one file, even while the site runs."""
    from app.backup import back_up

    with database() as opened:
        typer.echo(f"Saved {_in_words(*back_up(opened, file))} to {file}")


def restore(file: Annotated[Path, typer.Argument(help="A file from turnout backup.")]) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from app.backup import restore_into

    with database() as opened:
        typer.echo(f"Restored {_in_words(*restore_into(opened, file))} to {opened.url}")


def _in_words(elections: int, reports: int) -> str:
    counts = {"election": elections, "report": reports}
    return " and ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
