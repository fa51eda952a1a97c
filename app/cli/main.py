"""The turnout command."""

import os
import sys

import typer

from app.errors import InputError

# Before numpy loads: the matrices are small, and more threads slow a refit on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def commands() -> typer.Typer:
    from app.cli import (
        backtest,
        backup,
        calibration,
        demo,
        estimate,
        folders,
        organizers,
        serve,
        setup,
    )

    cli = typer.Typer(
        help="Live election-day turnout estimates from voters' own voter numbers.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    cli.command()(demo.demo)
    cli.command()(estimate.estimate)
    cli.command()(backtest.backtest)
    cli.command()(calibration.calibration)
    cli.command("import")(folders.import_folder)
    cli.command("export")(folders.export_folder)
    cli.command()(serve.serve)
    cli.command()(serve.worker)
    cli.command()(backup.backup)
    cli.command()(backup.restore)
    cli.add_typer(setup.setup, name="setup")
    cli.add_typer(organizers.organizers, name="organizer")
    return cli


def main() -> None:
    try:
        commands()()
    except InputError as error:
        sys.exit(f"turnout: {error}")
