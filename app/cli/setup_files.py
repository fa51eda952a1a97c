"""The turnout setup commands that read an official file, show how, and store it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.configured import Slug, actor, stored_election
from app.errors import InputError

if TYPE_CHECKING:
    from app.elections.setup import Setup
    from app.files.boundaries import PrecinctList
    from app.files.layout import Role
    from app.files.left_out import LeftOut
    from app.files.official import OfficialFile
    from app.files.tally import Tally

Several = list[str] | None
Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="A heading or a number.")]
Preview = Annotated[bool, typer.Option("--preview", help="Show the reading, and store nothing.")]
Sheet = Annotated[str, typer.Option(help="A workbook's sheet, if not the one chosen.")]
Columns = Annotated[
    Several,
    typer.Option(
        metavar="HEADING=ROLE",
        help="Correct a column: precinct, ward, method, race, ballots, in_person, mail, "
        "provisional, registered, mail_sent, mail_returned or ignored. "
        "The start of a heading takes every column that starts so.",
    ),
]
Methods = Annotated[
    Several, typer.Option(metavar="VALUE=ROLE", help="in_person, mail, provisional or ignored.")
]
Races = Annotated[Several, typer.Option(help="Count the races whose names start so.")]


def precincts(
    slug: Slug,
    file: Annotated[Path, typer.Argument(help="GeoJSON, a zipped shapefile, CSV or xlsx.")],
    precinct: Column = None,
    ward: Column = None,
    ward_length: Annotated[
        int | None, typer.Option(min=0, help="The ward is this much of the id's start.")
    ] = None,
    name: Column = None,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Store them even if counts or the map are lost.")
    ] = False,
    preview: Preview = False,
) -> None:
    """Add or replace the precincts. Counts are carried across, and any loss is listed."""
    with stored_election(slug) as stored:
        listed = _precincts(file, stored.election.setup, precinct, ward, ward_length, name)
        new = stored.replacement(listed.precincts)
        for was, now in new.renamed.items():
            typer.echo(f"Ward {was} is now {now}.")
        for loss in new.losses:
            typer.echo(f"Would lose: {loss.what}, {loss.lost:,} of {loss.total:,}.")
        if new.losers:
            more = f" and {len(new.losers[10:]):,} more" if new.losers[10:] else ""
            typer.echo(f"This file does not match: {', '.join(new.losers[:10])}{more}.")
        if not preview:
            stored.save_precincts(new, actor(), file.name, accept_loss)
    _conclude(preview)


def history(
    slug: Slug,
    file: Path,
    label: Annotated[
        str, typer.Option(help="Like '2024 general'; else from the file's name.")
    ] = "",
    boundaries: Annotated[
        Path | None, typer.Option(help="The lines of that time, if they have since moved.")
    ] = None,
    boundary_id: Column = None,
    ballots_cast: Annotated[
        int | None, typer.Option(min=1, help="The true total, if the file counts one race.")
    ] = None,
    sheet: Sheet = "",
    column: Columns = None,
    method: Methods = None,
    race: Races = None,
    preview: Preview = False,
) -> None:
    """Add a past election's results."""
    from app.files import official
    from app.files.limits import read_file
    from app.files.unsplit import unsplit_warning

    label = label or official.suggest_label(file.name)
    with stored_election(slug) as stored:
        election, purpose = stored.election, official.Purpose.HISTORY
        old = _precincts(boundaries, election.setup, boundary_id).precincts if boundaries else ()
        opened = official.open_official(election, purpose, read_file(file), file.name, sheet, old)
        counted = _tally(opened, column, method, race)
        if warning := unsplit_warning(election, counted):
            typer.echo(f"Check: {warning}")
        if not preview:
            changed = official.with_past(
                election, label, official.past_turnout(counted), ballots_cast
            )
            stored.save(changed, actor(), f"{label} from {file.name}")
    _conclude(preview, f" as {label}")


def mail(
    slug: Slug, file: Path, sheet: Sheet = "", column: Columns = None, preview: Preview = False
) -> None:
    """Add or update registration, and mail ballots sent and returned."""
    from app.files.limits import read_file
    from app.files.official import Purpose, open_official, with_mail

    with stored_election(slug) as stored:
        opened = open_official(stored.election, Purpose.MAIL, read_file(file), file.name, sheet)
        changed = with_mail(stored.election, _tally(opened, column))
        if not preview:
            stored.save_mail(changed, actor(), file.name)
    _conclude(preview)


def results(
    slug: Slug,
    file: Path,
    sheet: Sheet = "",
    column: Columns = None,
    method: Methods = None,
    race: Races = None,
    preview: Preview = False,
) -> None:
    """Add this election's certified results, which turns on its scorecard."""
    from app.files.limits import read_file
    from app.files.official import Purpose, certified, open_official

    with stored_election(slug) as stored:
        opened = open_official(stored.election, Purpose.RESULTS, read_file(file), file.name, sheet)
        counted = _tally(opened, column, method, race)
        if not preview:
            stored.save_results(certified(stored.election, counted), actor(), file.name)
    _conclude(preview)


def _precincts(
    path: Path,
    setup: "Setup",
    precinct: str | None,
    ward: str | None = None,
    ward_length: int | None = None,
    name: str | None = None,
) -> "PrecinctList":
    from app.files.boundaries import open_precinct_file, read_precincts, suggest_fields
    from app.files.limits import read_file

    file = open_precinct_file(read_file(path), path.name, setup)
    table = file.table
    fields = suggest_fields(table, setup, table.named(precinct)[0] if precinct else None)
    if ward or ward_length is not None:
        fields = replace(
            fields, ward=table.named(ward)[0] if ward else None, ward_length=ward_length
        )
    if name:
        fields = replace(fields, name=table.named(name)[0])
    listed = read_precincts(file, fields)
    first = min(listed.precincts, key=lambda one: one.id)
    count, heading = f"{len(listed.precincts):,} precincts", table.heading(fields.precinct)
    if listed.wards > 1:
        typer.echo(
            f"{count} in {listed.wards:,} wards, with ids from {heading}: "
            f"{first.id} is in ward {first.ward}."
        )
    else:
        typer.echo(f"{count} and no wards, with ids from {heading}, like {first.id}.")
    if listed.joining_warning:
        typer.echo(f"Check: {listed.joining_warning}")
    elif listed.repeats:
        typer.echo(f"{listed.repeats:,} shapes repeat a precinct and were joined to it.")
    _list(listed.left_out)
    return listed


def _tally(
    file: "OfficialFile", columns: Several, methods: Several = None, races: Several = None
) -> "Tally":
    from app.files.layout import ROLE_NAMES, Role

    table = file.table
    layout = file.suggest(
        {one: role for text, role in _roles(columns) for one in table.named(text)}
    )
    known = layout.values(table, Role.METHOD)
    for text, role in _roles(methods):
        layout.methods[_starting(text, known, "--method")[0]] = role
    if races:
        known = layout.values(table, Role.RACE)
        layout.races = {one for text in races for one in _starting(text, known, "--race")}
    if table.sheets[1:]:
        typer.echo(f"Sheet {table.sheet}, of: {', '.join(table.sheets)}")
    for column, role in sorted(layout.roles.items()):
        typer.echo(f"Column {column + 1}, {table.heading(column)}: {role}")
    for value, role in layout.methods.items() if Role.BALLOTS in file.purpose.wanted else ():
        typer.echo(f"Method {value}: {role}")
    for race in sorted(layout.races):
        typer.echo(f"Race: {race}")
    counted = file.tally(layout)
    if counted.other_races:
        typer.echo(f"{counted.other_races:,} rows are of other races.")
    _list(counted.left_out)
    typer.echo(f"Counts for {counted.precincts:,} of {len(file.election.precincts):,} precincts:")
    for role, total in counted.totals.items():
        typer.echo(f"{total:>12,}  {ROLE_NAMES[role]}")
    return counted


def _roles(options: Several) -> "list[tuple[str, Role]]":
    from app.files.layout import Role

    pairs = [option.rpartition("=") for option in options or ()]
    for text, _, role in pairs:
        if not text or role not in list(Role):
            raise InputError(f"Write NAME=ROLE, where the role is one of {', '.join(Role)}.")
    return [(text, Role(role)) for text, _, role in pairs]


def _starting(text: str, values: list[str], option: str) -> list[str]:
    found = [value for value in values if value.casefold() == text.casefold()]
    found = found or [value for value in values if value.casefold().startswith(text.casefold())]
    if not found:
        raise InputError(f"{option}: no {text!r} among: {'; '.join(values[:30]) or 'nothing'}.")
    return found


def _list(left_out: Sequence["LeftOut"]) -> None:
    from app.files.left_out import row_ranges

    by_reason: dict[str, list[LeftOut]] = defaultdict(list)
    for row in left_out:
        by_reason[row.reason].append(row)
    for reason, rows in by_reason.items():
        typer.echo(f"Left out, {reason}:")
        for row in rows[:5]:
            typer.echo(f"  row {row.row}: {row.text}")
        if rows[5:]:
            typer.echo(f"  and rows {row_ranges(rows[5:])}")


def _conclude(preview: bool, how: str = "") -> None:
    typer.echo("Nothing was stored." if preview else f"Stored{how}.")
