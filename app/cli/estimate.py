"""turnout estimate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from app.errors import InputError
from app.reports.spelling import read_time
from app.settings import Model

if TYPE_CHECKING:
    from app.elections.election import Election
    from app.estimates.document import Document, Interval

_LONG_SILENCE_MINUTES = 60


def estimate(
    folder: Annotated[Path, typer.Argument(help="An election folder.")],
    as_of: Annotated[
        str | None, typer.Option(metavar="HH:MM", help="Use only reports that had arrived by then.")
    ] = None,
    model: Model = Model.STANDARD,
    json: Annotated[bool, typer.Option("--json", help="Print the whole estimate as JSON.")] = False,
) -> None:
    """Estimate turnout from an election folder, with no database."""
    from app.elections.setup import clock_time
    from app.estimates.fit import Estimator, arrived_by
    from app.files.folder import read_folder

    contents = read_folder(folder)
    election, reports = contents.election, contents.reports
    minute = election.setup.closes
    if as_of is not None:
        typed = read_time(as_of)
        if typed is None:
            raise InputError(f"--as-of: {as_of!r} is not a time like 15:00")
        minute = election.setup.within_day(typed)
        reports = arrived_by(election, reports, minute)
    document = Estimator(election, model).estimate(reports, minute).document
    for row in contents.set_aside:
        typer.echo(f"Set aside: submissions.csv, {row}", err=True)
    if json:
        typer.echo(orjson.dumps(document))
    else:
        _print(election, document)
        latest = max((one.minute for one in reports if one.standing.counts), default=minute)
        if minute < election.setup.opens:
            typer.echo(f"The polls open at {clock_time(election.setup.opens)}.")
        elif document["total"] and minute - latest > _LONG_SILENCE_MINUTES:
            typer.echo(f"The latest report is from {clock_time(latest)}; the rest is projected.")


def _cells(interval: "Interval | None") -> list[str]:
    if interval is None:
        return ["", ""]
    return [f"{interval['estimate']:,}", f"{interval['low']:,} to {interval['high']:,}"]


def _print(election: "Election", document: "Document") -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, highlight=False)
    total, counts = document["total"], document["reports"]
    if total is not None:
        table = Table(election.setup.ward_label.capitalize(), box=None)
        for heading in ("Reports", "So far", "95% interval", "At close", "95% interval"):
            table.add_column(heading, justify="right")
        for ward in document["wards"]:
            figures = _cells(ward["so_far"]) + _cells(ward["at_close"])
            table.add_row(ward["ward"], str(ward["reports"]), *figures)
        console.print(table, "")
    console.print(f"{election.setup.name}, as of {document['as_of'][11:16]}", style="bold")
    console.print(f"{counts['counted']:,} of {counts['received']:,} reports counted")
    if total is None:
        console.print("Too few reports for an estimate yet.")
        return
    console.print("Voted in person: {} ({})".format(*_cells(total["so_far"])), style="bold")
    if document["forecast"]:
        console.print("Forecast at closing: {} ({})".format(*_cells(total["at_close"])))
    for past in document["comparisons"]:
        if past["chance"] is not None:
            name = f"{past['election']} ({past['ballots']:,} ballots)"
            console.print(f"Chance of beating {name}: {past['chance']:.0%}")
