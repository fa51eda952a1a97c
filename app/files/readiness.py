"""What is missing or odd in an election's set-up, and how to mend it."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from app.elections.election import Election
from app.elections.labels import year_and_kind
from app.elections.setup import clock_time
from app.files import unsplit
from model.arrays import BoolArray

ENOUGH_HISTORY = 4
_OLD_YEARS = 4
_TIMES_OFF = 4
_USUAL_WARD = 10  # precincts; beside such wards, one of a single precinct is likely a typo
_CLOCK_HOURS_OFF = 3.5  # western China and Galicia are three hours from their sun


class Level(StrEnum):
    BLOCKS = "blocks"  # publishing
    ODD = "odd"
    ADVICE = "advice"


@dataclass(frozen=True)
class Finding:
    level: Level
    step: str  # where to mend it: settings, precincts, history, mail or days
    problem: str
    remedy: str


def check_readiness(election: Election, now: dt.datetime) -> list[Finding]:
    """The most serious first."""
    findings = list(_settings(election, now))
    if election.precincts:
        findings += [*_precincts(election), *_history(election), *_mail(election)]
    else:
        remedy = "Add boundaries as GeoJSON or a zipped shapefile, or a plain list."
        findings.append(Finding(Level.BLOCKS, "precincts", "There are no precincts.", remedy))
    return sorted(findings, key=lambda finding: list(Level).index(finding.level))


def is_ready(findings: list[Finding]) -> bool:
    return all(finding.level is not Level.BLOCKS for finding in findings)


def _some(election: Election, which: BoolArray) -> str:
    """ "4 divisions (0101, 0102, 0103, …)"."""
    ids = [election.precincts[index].id for index in np.flatnonzero(which)]
    plural = "s" * (len(ids) != 1)
    shown = ", ".join(ids[:3] + ["…"] * (len(ids) > 3))
    return f"{len(ids):,} {election.setup.precinct_label}{plural} ({shown})"


def _settings(election: Election, now: dt.datetime) -> Iterator[Finding]:
    setup = election.setup
    if setup.moment(setup.closes) < now:
        problem = f"The polls closed on {setup.date}."
        yield Finding(Level.ADVICE, "settings", problem, "If they have not, correct the date.")
    if not 5 * 60 <= setup.opens <= 12 * 60 or setup.closes - setup.opens > 18 * 60:
        problem = (
            f"Polls open at {clock_time(setup.opens)} and close at {clock_time(setup.closes)}."
        )
        yield Finding(Level.ODD, "settings", problem, "Check the hours: 8 p.m. is 20:00.")
    for label in setup.compare_with:
        if label not in election.history and label not in setup.ballots_cast:
            problem = f"The comparison with {label} has no counts."
            remedy = "Add that election's results, or take it off the comparisons."
            yield Finding(Level.ODD, "history", problem, remedy)
    if election.history and not setup.compare_with:
        problem = "The dashboard has no past election to compare today with."
        yield Finding(Level.ADVICE, "settings", problem, "Choose one or two in the settings.")


def _precincts(election: Election) -> Iterator[Finding]:
    setup = election.setup
    if len(election.wards) == 1 and len(election.precincts) > 60:
        problem = f"Every {setup.precinct_label} is in one {setup.ward_label}."
        remedy = f"Add the precincts again, and say where to find the {setup.ward_label}."
        yield Finding(Level.ODD, "precincts", problem, remedy)
    sizes = np.bincount(election.ward_of_precinct)
    alone = sizes[election.ward_of_precinct] == 1
    if alone.any() and np.quantile(sizes, 0.5) >= _USUAL_WARD:
        problem = f"A {setup.ward_label} to itself for {_some(election, alone)}."
        remedy = f"If the {setup.ward_label} is mistyped, correct the file and add it again."
        yield Finding(Level.ODD, "precincts", problem, remedy)
    if not election.has_map:
        remedy = "Add boundaries, to draw maps and let neighbours inform each other's estimates."
        yield Finding(Level.ADVICE, "precincts", "There is no map.", remedy)
        return
    shapeless = np.array([not precinct.boundary for precinct in election.precincts])
    if shapeless.any():
        problem = f"No boundary for {_some(election, shapeless)}."
        remedy = "They count, but the map leaves them out. Add a complete boundary file."
        yield Finding(Level.ODD, "precincts", problem, remedy)
    import shapely

    shape = shapely.from_wkb(election.precincts[int(np.argmin(shapeless))].boundary)
    offset = setup.moment(setup.opens).utcoffset() or dt.timedelta()
    hours = offset.total_seconds() / 3600 - float(shapely.bounds(shape)[0]) / 15
    if abs((hours + 12) % 24 - 12) > _CLOCK_HOURS_OFF:
        problem = f"The map is far from the time zone {setup.timezone}."
        remedy = "Check the time zone, and that the boundaries give longitude before latitude."
        yield Finding(Level.ODD, "settings", problem, remedy)


def _history(election: Election) -> Iterator[Finding]:
    history, setup = election.history, election.setup
    if not history:
        level = Level.ODD if np.isfinite(election.mail.registered).any() else Level.BLOCKS
        problem = "There are no past results, which say how large each precinct is."
        yield Finding(level, "history", problem, "Add past results, the latest first.")
        return
    dated = [year_and_kind(label) for label in history]
    if len(history) < ENOUGH_HISTORY:
        problem = f"History has {len(history)} of the {ENOUGH_HISTORY} or more elections advised."
        remedy = "Add more: they show which precincts rise and fall together."
        yield Finding(Level.ADVICE, "history", problem, remedy)
    if setup.date.year - int(max(dated)[0]) > _OLD_YEARS:
        problem = f"The latest past election is from {int(max(dated)[0])}."
        yield Finding(Level.ODD, "history", problem, "Add a recent one: neighbourhoods change.")
    if setup.kind and setup.kind not in (kind for _, kind in dated):
        problem = f"No past election is labelled {setup.kind}."
        remedy = f"Add one, with a label like “{setup.date.year - 2} {setup.kind}”."
        yield Finding(Level.ADVICE, "history", problem, remedy)
    if not election.past_days:
        problem = "Nothing says when people here vote, so morning forecasts will be wide."
        yield Finding(Level.ADVICE, "days", problem, "Add an earlier day's curve, if one is known.")
    yield from _odd_counts(election)


def _odd_counts(election: Election) -> Iterator[Finding]:
    turnout = np.array([past.turnout for past in election.history.values()])
    never = np.isnan(turnout).all(axis=0)
    old_lines = "If the lines have moved, add the file again with the boundaries of its time."
    if never.any():
        yield Finding(Level.ODD, "history", f"No history for {_some(election, never)}.", old_lines)
    shares = turnout[:, ~never] / np.fmax(np.nanmean(turnout[:, ~never], axis=0), 1)
    for label, counts, relative in zip(election.history, turnout, shares, strict=True):
        missing, above = np.isnan(counts) & ~never, counts > 2 * election.mail.registered + 20
        if missing.mean() > 0.005:
            problem = f"{label} has no count for {_some(election, missing)}."
            yield Finding(Level.ODD, "history", problem, old_lines)
        if not np.nansum(counts):
            yield Finding(Level.ODD, "history", f"{label} has no votes.", "Remove it.")
        elif above.mean() > 0.1:
            problem = f"{label} has twice as many votes as voters in {_some(election, above)}."
            remedy = "Add it again, counting one race only and no total rows."
            yield Finding(Level.ODD, "history", problem, remedy)
        elif np.mean(relative < np.nanquantile(relative, 0.75) / _TIMES_OFF**2) > 0.2:
            problem = f"{label} has almost no votes in much of the map."
            remedy = "Add it again, counting a race that was on every ballot."
            yield Finding(Level.ODD, "history", problem, remedy)


def _mail(election: Election) -> Iterator[Finding]:
    mail = election.mail
    by_mail = any(np.nansum(past.mail) > 0 for past in election.history.values())
    if labels := unsplit.unsplit_comparisons(election):
        yield Finding(Level.ODD, "mail", unsplit.unsplit_problem(*labels), unsplit.REMEDY)
    if by_mail and np.isnan([mail.sent, mail.returned]).all():
        problem = "People here vote by mail, but this election has no mail counts."
        remedy = "Add ballots sent or returned, as close to the day as you can get them."
        yield Finding(Level.ODD, "mail", problem, remedy)
    if np.isnan(mail.registered).all():
        remedy = "Add it, to show turnout as a share of registered voters."
        yield Finding(Level.ADVICE, "mail", "There is no registration count.", remedy)
    names = ("registration count", "count of mail ballots sent", "count of mail ballots returned")
    for name, counts in zip(names, vars(mail).values(), strict=True):
        if 0 < np.isnan(counts).mean() < 1:
            problem = f"No {name} for {_some(election, np.isnan(counts))}."
            yield Finding(Level.ODD, "mail", problem, "Add a file that covers them.")
    for more, which in (
        ("returned than sent", mail.returned > mail.sent),
        ("than registered voters", np.fmax(mail.sent, mail.returned) > mail.registered),
    ):
        if which.any():
            problem = f"More mail ballots {more} in {_some(election, which)}."
            yield Finding(Level.ODD, "mail", problem, "Check that each column was read as meant.")
