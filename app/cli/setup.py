"""turnout setup: the console's set-up steps, as commands."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from app.cli import setup_files
from app.cli.configured import Slug, actor, database, stored_election
from app.clock import system_clock

setup = typer.Typer(help="Set up an election from official files.", no_args_is_help=True)

Text = str | None
Date = Annotated[Text, typer.Option(metavar="YYYY-MM-DD")]
Zone = Annotated[Text, typer.Option(help="Like America/New_York.")]
Time = Annotated[Text, typer.Option(metavar="HH:MM")]
Kind = Annotated[Text, typer.Option(help="primary, general, ..., as in history's labels.")]
Word = Annotated[Text, typer.Option(help="The local word for it.")]
Lookup = Annotated[Text, typer.Option(help="A page where voters can find their precinct.")]


def _given(context: typer.Context) -> dict[str, object]:
    """The options that are settings, and were given."""
    from app.elections.setup import Setup

    settings = Setup.model_fields
    return {k: v for k, v in context.params.items() if k in settings and v not in (None, ())}


@setup.command()
def new(
    context: typer.Context,
    slug: Slug,
    name: Annotated[str, typer.Option()],
    date: Annotated[str, typer.Option(metavar="YYYY-MM-DD")],
    timezone: Zone = None,
    polls_open: Time = None,
    polls_close: Time = None,
    kind: Kind = None,
    ward_label: Word = None,
    precinct_label: Word = None,
    lookup_url: Lookup = None,
    after: Annotated[Text, typer.Option("--from", help="The slug of the last election.")] = None,
) -> None:
    """Start a draft: blank, or from the last election with its results and its day's curve."""
    from app.elections.setup import Setup
    from app.files import stored
    from app.files.succession import lasting_settings

    with database() as opened:
        last = stored.load(opened, after) if after else None
        fields = (lasting_settings(last.election.setup) if last else {}) | _given(context)
        stored.create(opened, slug, Setup.from_fields(fields, "Settings"), last, actor())
    typer.echo(f"Started {slug} as a draft. See what it needs: turnout setup check {slug}")


@setup.command()
def settings(
    context: typer.Context,
    slug: Slug,
    name: Text = None,
    date: Date = None,
    timezone: Zone = None,
    polls_open: Time = None,
    polls_close: Time = None,
    kind: Kind = None,
    ward_label: Word = None,
    precinct_label: Word = None,
    lookup_url: Lookup = None,
    compare_with: Annotated[
        list[str] | None, typer.Option(help="A past election's label. Repeat for several.")
    ] = None,
    no_comparisons: Annotated[
        bool, typer.Option("--no-comparisons", help="Compare with no past election.")
    ] = False,
) -> None:
    """Show the settings, after changing any that are given."""
    with stored_election(slug) as stored:
        cleared: dict[str, object] = {"compare_with": ()} if no_comparisons else {}
        changed = stored.election.with_setup(**cleared | _given(context))
        if changed.setup != stored.election.setup:
            stored.save(changed, actor(), "settings")
    for field, value in changed.setup.model_dump(mode="json", exclude_defaults=True).items():
        typer.echo(f"{field}: {value}")


for command in (setup_files.precincts, setup_files.history, setup_files.mail, setup_files.results):
    setup.command()(command)


@setup.command()
def forget(slug: Slug, label: str) -> None:
    """Remove one past election from history."""
    from app.files.official import without_past

    with stored_election(slug) as stored:
        stored.save(without_past(stored.election, label), actor(), f"removed {label}")
    typer.echo(f"Removed {label}.")


@setup.command()
def days(slug: Slug, file: Path) -> None:
    """Add earlier days' curves, from a table of election, time and share."""
    from app.files.counts import read_days_file
    from app.files.limits import read_file

    with stored_election(slug) as stored:
        election = stored.election
        added = read_days_file(read_file(file), file.name, election.setup)
        changed = replace(election, past_days=election.past_days | added)
        stored.save(changed, actor(), f"past days from {file.name}")
    typer.echo(f"Past days: {', '.join(changed.past_days) or 'none'}.")


@setup.command()
def check(slug: Slug) -> None:
    """Say what is missing or odd, and how to mend it. Fails if anything blocks publishing."""
    from app.files.readiness import check_readiness, is_ready

    with stored_election(slug) as stored:
        findings = check_readiness(stored.election, system_clock())
    for finding in findings:
        typer.echo(f"{finding.level.upper():7}{finding.problem}\n{'':7}{finding.remedy}")
    typer.echo("Ready." if is_ready(findings) else "Not ready.")
    raise typer.Exit(0 if is_ready(findings) else 1)


@setup.command()
def publish(
    slug: Slug,
    draft: Annotated[bool, typer.Option("--draft", help="Hide it again instead.")] = False,
) -> None:
    """Open the dashboard and the form to the public."""
    with stored_election(slug) as stored:
        stored.publish(actor(), public=not draft)
    typer.echo(f"{slug} is a draft again." if draft else f"Published at /e/{slug}.")


@setup.command()
def rehearse(
    slug: Slug, seconds: Annotated[int, typer.Option(min=1, help="How long it lasts.")] = 300
) -> None:
    """Play a simulated day on this city, apart from its real data. Watch it with turnout serve."""
    from app.replay.rehearsal import start_rehearsal

    with stored_election(slug) as stored:
        listing, player = start_rehearsal(stored.database, stored.election, system_clock, seconds)
        typer.echo(f"Rehearsing at /e/{listing.slug} for {seconds} seconds.")
        player.join()
