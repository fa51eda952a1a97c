"""Putting an official file's counts into an election."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Precinct, Results
from app.elections.labels import year_and_kind
from app.errors import InputError
from app.files import headings, limits
from app.files.counts import checked_label
from app.files.grouped import unstacked
from app.files.layout import ROLLS, VOTES, Layout, Role, suggest_layout
from app.files.redrawn import Crosswalk
from app.files.table import Table, read_table
from app.files.tally import Tally, tally


class Purpose(StrEnum):
    HISTORY = "history"
    MAIL = "mail"
    RESULTS = "results"

    @property
    def wanted(self) -> Sequence[Role]:
        return ROLLS if self is Purpose.MAIL else VOTES


@dataclass(frozen=True)
class OfficialFile:
    election: Election
    purpose: Purpose
    table: Table
    old_lines: Sequence[Precinct] = ()  # the precincts of the file's time, if they have changed

    def suggest(self, chosen: dict[int, Role] | None = None) -> Layout:
        precincts, setup = self.old_lines or self.election.precincts, self.election.setup
        return suggest_layout(self.table, precincts, setup, self.purpose.wanted, chosen or {})

    def tally(self, layout: Layout) -> Tally:
        """The file's counts, on today's precincts."""
        today = self.election.precincts
        counted = tally(self.table, layout, self.old_lines or today, self.purpose.wanted)
        if not self.old_lines:
            return counted
        carried = counted.carried(Crosswalk.between(self.old_lines, today))
        if not carried.precincts:
            raise InputError("The old boundaries do not overlap this election's precincts.")
        return carried


def open_official(
    election: Election,
    purpose: Purpose,
    data: bytes,
    name: str,
    sheet: str = "",
    old_lines: Sequence[Precinct] = (),
) -> OfficialFile:
    if not election.precincts:
        raise InputError("Add the election's precincts first: counts are matched to them.")
    if old_lines and not (election.has_map and any(one.boundary for one in old_lines)):
        raise InputError("Carrying counts by area needs a map of both the old and the new lines.")
    table = read_table(data, name, headings.header_keys(election.setup), sheet)
    return OfficialFile(election, purpose, unstacked(table), old_lines)


def suggest_label(name: str) -> str:
    """ "2024 general" for a file named results-2024-general.csv."""
    year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", name)
    kind = re.search(r"primary|general|special|runoff", name.casefold())
    return " ".join(found[0] for found in (year, kind) if found) if year else ""


def with_past(
    election: Election, label: str, past: PastTurnout, ballots_cast: int | None = None
) -> Election:
    """The election with one more in its history, or with that label's counts replaced."""
    label = checked_label(label)
    label = next((one for one in election.history if one.casefold() == label.casefold()), label)
    if int(year_and_kind(label)[0]) > election.setup.date.year:
        raise InputError(f"election: {label!r} is not a past election. Check its year.")
    if len(election.history.keys() | {label}) > limits.PAST_ELECTIONS:
        raise InputError(f"History is at its limit of {limits.PAST_ELECTIONS} elections.")
    counted = round(np.nansum(past.turnout))
    if ballots_cast is not None and ballots_cast < counted:
        raise InputError(f"ballots cast: cannot be below the {counted:,} that the file counts.")
    totals = {one: total for one, total in election.setup.ballots_cast.items() if one != label}
    changed = replace(election, history=election.history | {label: past})
    # Comparisons follow history until the organizer chooses their own.
    chosen = election.setup.compare_with
    return changed.with_setup(
        ballots_cast=totals | ({label: ballots_cast} if ballots_cast else {}),
        compare_with=usual_comparisons(changed)
        if chosen == usual_comparisons(election)
        else chosen,
    )


def usual_comparisons(election: Election) -> tuple[str, ...]:
    """The last two elections of the same kind."""
    kind = election.setup.kind
    dated = sorted((*year_and_kind(label), label) for label in election.history)
    return tuple(label for _, past_kind, label in dated if kind in ("", past_kind))[-2:]


def without_past(election: Election, label: str) -> Election:
    setup = election.setup
    if label not in election.history:
        raise InputError(f"History has no election {label[:60]!r}.")
    election = election.with_setup(
        compare_with=[one for one in setup.compare_with if one != label],
        ballots_cast={one: total for one, total in setup.ballots_cast.items() if one != label},
    )
    return replace(election, history={k: v for k, v in election.history.items() if k != label})


def past_turnout(counted: Tally) -> PastTurnout:
    """Provisional and early ballots join the mail: none of them takes a voter number on the day."""
    ballots = counted.counts[Role.BALLOTS]
    return PastTurnout(ballots, (ballots - counted.counts.get(Role.IN_PERSON, np.nan)).clip(0))


def with_mail(election: Election, counted: Tally) -> Election:
    """Whatever the file does not give stays as it was."""
    merged = []
    for role, old in zip(ROLLS, vars(election.mail).values(), strict=True):
        new = counted.counts.get(role, old)
        merged.append(np.where(np.isnan(new), old, new))
    return replace(election, mail=Mail(*merged))


def certified(election: Election, counted: Tally) -> Results:
    """In-person counts. A file that does not split by method loses the mail ballots returned."""
    by_mail = np.nan_to_num(election.mail.returned)
    return Results(
        counted.counts.get(Role.IN_PERSON, (counted.counts[Role.BALLOTS] - by_mail).clip(0))
    )
