"""turnout import and turnout export"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.configured import Slug, actor, database, stored_election


def import_folder(
    folder: Annotated[
        Path, typer.Argument(help="An election folder, or a zip of one. Its name is the slug.")
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite set-up changed since the last import.")
    ] = False,
) -> None:
    """Store an election folder, ready to take reports. Importing again adds only new reports."""
    from app.files.folder import read_with_results
    from app.files.limits import read_file
    from app.files.stored import import_election
    from app.files.zipped import read_zipped_folder

    if folder.is_file():
        contents, results = read_zipped_folder(read_file(folder), folder.name)
    else:
        contents, results = read_with_results(folder)
    election = contents.election
    with database() as opened:
        added = import_election(opened, contents, results, actor(), replace)
    for row in contents.set_aside:
        typer.echo(f"Set aside: submissions.csv, {row}", err=True)
    typer.echo(
        f"Stored {election.setup.name} at /e/{election.slug}: {len(election.precincts):,} "
        f"precincts, {len(election.history)} past elections, {added:,} new reports, "
        f"{len(contents.set_aside):,} rows set aside."
    )


def export_folder(
    slug: Slug, folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]
) -> None:
    """Write a stored election as a folder, moderation included."""
    from app.files.export import write_folder

    with stored_election(slug) as stored:
        files = stored.files()
    write_folder(folder, files)
    typer.echo(f"Wrote {', '.join(files)} to {folder}.")
    typer.echo("Keep submissions.csv private: a report can identify its voter.")
