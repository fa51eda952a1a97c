"""Writing an election as a folder."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tomli_w

from app.elections.election import Election, Results
from app.elections.setup import clock_time
from app.errors import InputError
from app.files import counts
from app.files.geojson import precincts_geojson
from app.files.submissions import submissions_csv
from app.files.table import write_csv
from app.reports.moderation import Act
from app.reports.report import Report


def folder_files(
    election: Election,
    reports: Sequence[Report],
    results: Results | None = None,
    log: Sequence[Act] = (),
) -> dict[str, str]:
    """Each file's text, by name. Nothing says who or where a report came from."""
    if not election.precincts:
        raise InputError(f"{election.slug} has no precincts yet, so there is nothing to export.")
    files = {"election.toml": tomli_w.dumps(election.setup.model_dump(exclude_defaults=True))}
    if election.has_map:
        files["precincts.geojson"] = precincts_geojson(election.precincts)
    else:
        rows = ((one.id, one.ward, one.name) for one in election.precincts)
        files["precincts.csv"] = write_csv(("precinct", "ward", "name"), rows)
    files["history.csv"] = counts.history_csv(election)
    mail = dict(zip(counts.MAIL_COLUMNS, vars(election.mail).values(), strict=True))
    if np.isfinite(list(mail.values())).any():
        files["mail.csv"] = counts.columns_csv(election, mail)
    if election.past_days:
        files["past_days.csv"] = counts.past_days_csv(election.past_days)
    files["submissions.csv"] = submissions_csv(election, reports)
    if results:
        files["results.csv"] = counts.columns_csv(election, {"turnout": results.turnout})
    if results and results.hourly:
        hourly = {clock_time(minute): cast for minute, cast in results.hourly.items()}
        files["hourly.csv"] = counts.columns_csv(election, hourly)
    if log:
        files["moderation.csv"] = _log_csv(election, log)
    return files


def write_folder(path: Path, files: dict[str, str]) -> None:
    """Write all the files or none, and only to a folder that is new or empty."""
    try:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError(f"{path}: already exists and is not empty. Choose a new folder.")
        path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path) as staging:
            for name, text in files.items():
                Path(staging, name).write_bytes(text.encode())
            # election.toml goes last: without it, nothing takes this for a whole election.
            for name in reversed(files):
                Path(staging, name).rename(path / name)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _log_csv(election: Election, log: Sequence[Act]) -> str:
    rows = (
        (
            act.id,
            act.at.astimezone(election.setup.zone).isoformat(" ", "seconds"),
            act.who,
            act.action,
            act.subject,
            act.reports,
            act.reason,
            "yes" if act.undone else "",
        )
        for act in sorted(log, key=lambda act: act.id)
    )
    return write_csv(("act", "at", "who", "action", "subject", "reports", "reason", "undone"), rows)
