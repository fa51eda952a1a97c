"""Whether a ward or a precinct is typed on a keypad or chosen from a list."""

from contextlib import suppress
from dataclasses import dataclass

from app.elections.derived import per_election
from app.elections.election import Election
from app.reports.judge import Refusal, find_precinct
from app.reports.report import Typed
from app.reports.spelling import read_ward


@dataclass(frozen=True)
class Choices:
    wards: tuple[str, ...]  # empty where wards are numbers
    lists_precincts: bool
    precincts: list[tuple[str, str]]  # (id, name), once the ward is known
    ward: str | None
    precinct: str | None


@per_election
def _lists_precincts(election: Election) -> bool:
    return any(
        any(map(str.isalpha, one.name)) or not election.directory.short_name(one.id).isdecimal()
        for one in election.precincts
    )


def precinct_name(election: Election, precinct_id: str) -> str:
    """7, or Abrud (1)."""
    name = election.precincts[election.precinct_index[precinct_id]].name
    short = election.directory.short_name(precinct_id)
    return f"{name} ({short})" if name != short and any(map(str.isalpha, name)) else short


def precinct_list(election: Election, ward: str) -> list[tuple[str, str]]:
    """By id, so that a list left over from another ward is refused rather than misread."""
    named = [(id_, precinct_name(election, id_)) for id_ in election.directory.precincts_in(ward)]
    return sorted(named, key=lambda one: one[1].zfill(9) if one[1].isdecimal() else one[1].lower())


def choices_for(election: Election, typed: Typed) -> Choices:
    ward = read_ward(election.directory, typed.ward, election.setup.ward_label)
    if len(election.wards) == 1:
        ward = election.wards[0]
    precinct = None
    with suppress(Refusal):
        precinct = find_precinct(election, typed.ward, typed.precinct)
        ward = election.ward_of(precinct)
    listed = _lists_precincts(election)
    return Choices(
        wards=() if all(map(str.isdecimal, election.wards)) else election.wards,
        lists_precincts=listed,
        precincts=precinct_list(election, ward) if listed and ward else [],
        ward=ward,
        precinct=precinct,
    )
