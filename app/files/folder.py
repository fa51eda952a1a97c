"""Reading an election folder."""

import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from app.elections.election import Election, Mail, Precinct, Results
from app.elections.setup import Setup
from app.errors import InputError
from app.files import counts, limits
from app.files.geojson import read_geojson
from app.files.precincts import listed_precincts
from app.files.submissions import SetAside, read_submissions
from app.files.table import Table, read_table
from app.reports.report import Report

_TABLES = ("precincts", "history", "mail", "past_days", "submissions", "results", "hourly")
FILE_NAMES = {"election.toml", "precincts.geojson"} | {
    stem + suffix for stem in _TABLES for suffix in (".csv", ".xlsx")
}


@dataclass(frozen=True)
class Folder:
    election: Election
    reports: list[Report]  # in the file's order
    set_aside: list[SetAside]


def read_folder(path: Path) -> Folder:
    """Everything in the folder that an estimate may depend on."""
    if not path.is_dir():
        raise InputError(f"{path}: no such folder.")
    setup, precincts = _read_setup(path), _read_precincts(path)
    slug = Path(os.path.abspath(path)).name  # noqa: PTH100  (a link keeps its own name)
    election = Election(slug, setup, precincts, Mail.unknown(len(precincts)))
    if table := _table(path, "history"):
        election = replace(election, history=counts.read_history(table, precincts))
    if table := _table(path, "mail"):
        election = replace(election, mail=counts.read_mail(table, precincts))
    if table := _table(path, "past_days"):
        election = replace(election, past_days=counts.read_past_days(table, setup))
    file = _find(path, "submissions.csv", "submissions.xlsx")
    if file is None:
        return Folder(election, [], [])
    submissions = read_submissions(limits.read_file(file), file.name, election)
    return Folder(election, submissions.reports, submissions.set_aside)


def read_with_results(path: Path) -> tuple[Folder, Results | None]:
    folder = read_folder(path)
    return folder, read_results(path, folder.election) if has_results(path) else None


def has_results(path: Path) -> bool:
    return _find(path, "results.csv", "results.xlsx") is not None


def read_results(path: Path, election: Election) -> Results:
    """The true counts, which only scoring may read."""
    table, hourly = _table(path, "results"), _table(path, "hourly")
    if table is None:
        raise InputError(f"{path}: has no results.csv to score against.")
    [turnout] = counts.read_columns(table, election.precincts, [table.require("turnout")])
    return Results(turnout, counts.read_hourly(hourly, election) if hourly else {})


def _read_setup(folder: Path) -> Setup:
    file = _find(folder, "election.toml")
    if file is None:
        raise InputError(f"{folder}: has no election.toml, so it is not an election folder.")
    try:
        fields = tomllib.loads(limits.as_text(limits.read_file(file), file.name))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name}: {error}.") from None
    return Setup.from_fields(fields, file.name)


def _read_precincts(folder: Path) -> tuple[Precinct, ...]:
    if file := _find(folder, "precincts.geojson"):
        return listed_precincts(*read_geojson(limits.read_file(file), file.name))
    if table := _table(folder, "precincts"):
        return listed_precincts(table, None)
    raise InputError(f"{folder}: has no precincts.geojson or precincts.csv.")


def _table(folder: Path, stem: str) -> Table | None:
    file = _find(folder, f"{stem}.csv", f"{stem}.xlsx")
    if file is None:
        return None
    return read_table(limits.read_file(file), file.name, expect=("precinct", "election"))


def _find(folder: Path, *names: str) -> Path | None:
    """The first of these files that the folder has, in any letter case."""
    try:
        files = {file.name.casefold(): file for file in sorted(folder.iterdir())}
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}.") from None
    return next((files[name] for name in names if name in files), None)
