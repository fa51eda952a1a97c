"""Choosing reports, to look at them or to act on them all."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import ColumnElement, and_

from app.elections.directory import ward_name
from app.elections.election import Election
from app.elections.setup import DAY_MINUTES, clock_time
from app.errors import InputError
from app.reports.judge import QUEUE_MINUTES, find_precinct
from app.reports.report import Standing
from app.reports.sender import Channel
from app.reports.spelling import read_time, read_ward
from app.reports.store import STANDING
from app.tables import reports

LARGEST_ID = 2**31 - 1
_WORD = re.compile(r"[^\W\d]+")

_Text = Annotated[str, StringConstraints(max_length=300, pattern=r"^[^\x00]*$")]


class Filters(BaseModel):
    """As an organizer typed them. A blank one lets everything through."""

    ward: _Text = ""
    precinct: _Text = ""
    standing: Standing | Literal[""] = ""
    channel: Channel | Literal[""] = ""
    source: _Text = ""
    clock: Literal["voted", "sent"] = "voted"  # the time that `start` and `end` bound
    start: _Text = ""
    end: _Text = ""
    flood: bool = False  # from the addresses in the flood alert
    undecided: bool = False
    # The latest report that the organizer could see, so that an act takes in no later one.
    up_to: int = Field(default=LARGEST_ID, ge=0, le=LARGEST_ID)

    def given(self) -> dict[str, object]:
        return self.model_dump(
            mode="json", include=set(Filters.model_fields), exclude_defaults=True
        )


@dataclass(frozen=True, eq=False)
class Selection:
    which: ColumnElement[bool]
    words: str


def select_reports(election: Election, filters: Filters, flood: Collection[str]) -> Selection:
    parts = list(_parts(election, filters, flood))
    which = and_(reports.c.id <= filters.up_to, *(part.which for part in parts))
    return Selection(
        which, " ".join(["reports" if parts else "all reports", *(p.words for p in parts)])
    )


def source_name(source: str) -> str:
    hashed_address = len(source) == 16 and not source.strip("0123456789abcdef")
    return f"address {source[:6]}" if hashed_address else source


def _parts(election: Election, filters: Filters, flood: Collection[str]) -> Iterator[Selection]:
    setup = election.setup
    if filters.ward.strip() or filters.precinct.strip():
        yield _place(election, filters)
    if filters.source:
        yield Selection(reports.c.source == filters.source, f"from {source_name(filters.source)}")
    if filters.flood:
        yield Selection(reports.c.source.in_(flood), f"from a flood of {len(flood):,} addresses")
    if filters.channel:
        yield Selection(reports.c.channel == filters.channel, f"by {filters.channel}")
    for text, is_start in ((filters.start, True), (filters.end, False)):
        if not text.strip():
            continue
        if (minute := read_time(text)) is None:
            raise InputError(f"“{text[:20]}” is not a time like 9:30 or 18:05.")
        if minute + DAY_MINUTES <= setup.closes + QUEUE_MINUTES:
            minute += DAY_MINUTES
        edge = minute if is_start else minute + 1
        before = reports.c.minute < edge
        if filters.clock == "sent":
            before = reports.c.arrived_at < setup.moment(edge)
        words = f"{filters.clock} {'from' if is_start else 'until'} {clock_time(minute)}"
        yield Selection(~before if is_start else before, words)
    if filters.standing:
        yield Selection(
            STANDING.is_not_distinct_from(filters.standing), f"that were {filters.standing}"
        )
    if filters.undecided:
        yield Selection(reports.c.decision.is_(None), "not yet reviewed")


def _place(election: Election, filters: Filters) -> Selection:
    setup = election.setup
    if not election.precincts:
        raise InputError("This election has no precincts yet.")
    if filters.precinct.strip():
        precinct = find_precinct(election, filters.ward, filters.precinct)
        return Selection(reports.c.precinct == precinct, f"in {place_name(election, precinct)}")
    ward = read_ward(election.directory, filters.ward, setup.ward_label)
    if ward is None:
        raise InputError(f"There is no {setup.ward_label} {filters.ward[:20]}.")
    return Selection(reports.c.ward == ward, f"in {setup.ward_label} {ward_name(ward)}")


def place_name(election: Election, precinct: str) -> str:
    """Like "ward 5, division 7", then any name that says more than those numbers."""
    setup, ward = election.setup, ward_name(election.ward_of(precinct))
    short_name = election.directory.short_name(precinct)
    place = f"{setup.ward_label} {ward}, {setup.precinct_label} {short_name}"
    name = election.precincts[election.precinct_index[precinct]].name
    says_more = any(word not in place.casefold() for word in _WORD.findall(name.casefold()))
    return f"{place} ({name})" if says_more else place
