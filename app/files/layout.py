"""What the columns of an official file hold, and a first guess at that."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain

from app.elections.election import Precinct
from app.elections.setup import Setup
from app.files.codes import restored
from app.files.headings import is_total, names_precinct, names_ward, says, words
from app.files.numbers import is_number
from app.files.precinct_codes import PrecinctCodes
from app.files.table import Table

MOST_METHODS = 20
MOST_RACES = 2_000
_SAMPLE_ROWS = 500


class Role(StrEnum):
    PRECINCT = "precinct"
    WARD = "ward"
    METHOD = "method"
    RACE = "race"
    BALLOTS = "ballots"  # of any method; several such columns are added up
    IN_PERSON = "in_person"
    MAIL = "mail"  # or early
    PROVISIONAL = "provisional"
    REGISTERED = "registered"
    MAIL_SENT = "mail_sent"
    MAIL_RETURNED = "mail_returned"
    IGNORED = "ignored"


ROLE_NAMES = {
    Role.PRECINCT: "Precinct",
    Role.WARD: "Ward",
    Role.METHOD: "Voting method",
    Role.RACE: "Race or election",
    Role.BALLOTS: "All ballots",
    Role.IN_PERSON: "In person on the day",
    Role.MAIL: "By mail or early",
    Role.PROVISIONAL: "Provisional",
    Role.REGISTERED: "Registered voters",
    Role.MAIL_SENT: "Mail ballots sent",
    Role.MAIL_RETURNED: "Mail ballots returned",
    Role.IGNORED: "Not used",
}
METHODS = (Role.IN_PERSON, Role.MAIL, Role.PROVISIONAL)
VOTES = (Role.BALLOTS, *METHODS)
ROLLS = (Role.REGISTERED, Role.MAIL_SENT, Role.MAIL_RETURNED)


@dataclass
class Layout:
    roles: dict[int, Role]  # by column
    methods: dict[str, Role] = field(default_factory=dict)  # by the method column's words
    races: set[str] = field(default_factory=set)  # the race column's values to count

    def columns(self, role: Role) -> list[int]:
        return sorted(column for column, held in self.roles.items() if held == role)

    def column(self, role: Role) -> int | None:
        return next(iter(self.columns(role)), None)

    def values(self, table: Table, role: Role) -> list[str]:
        """The methods or the races to choose among."""
        most = MOST_METHODS if role is Role.METHOD else MOST_RACES
        return _distinct(table, self.column(role))[:most]


_METHOD_WORDS = {
    Role.PROVISIONAL: r"provisional|affidavit|^p$",
    Role.MAIL: r"mail|absentee|postal|early|advance|\bvbm\b|^[ma]$",
    Role.IN_PERSON: r"election ?day|in ?person|\bpolls?\b|polling|machine|^ed?$",
}
# Where columns say different words for one thing, the earlier word wins.
_ROLL_WORDS = {
    Role.MAIL_RETURNED: r"return|received",
    Role.MAIL_SENT: r"\bsent\b|mailed|issued|approved|request|applications",
    Role.REGISTERED: r"\bregist|\breg\b|enrol|electors|electorate|eligible",
}
_BALLOT_WORDS = (
    r"ballots|public count|voter count|times cast|voters cast|voted",
    r"turnout|cards cast",
    r"^total$",
    r"^total votes$",
    r"votes$|voters|count$",
)
_NOT_A_COUNT = r"%|percent|\bpct\b|\brate\b|share|reporting|vote for|blank|over ?vote|under ?vote"
_TOP_OFFICES = (
    r"^(for |u ?s |united states )?president",
    r"^(for )?governor",
    r"^(for )?(u ?s|united states) senat",
    r"^(for )?mayor",
)
_PARTY = re.compile(r"\b(?:democrat\w*|republican|dem|rep|libertarian|green|nonpartisan)\b")


def suggest_layout(
    table: Table,
    precincts: Sequence[Precinct],
    setup: Setup,
    wanted: Sequence[Role],
    chosen: dict[int, Role],
) -> Layout:
    """A guess from headings and cells. `chosen` columns replace guesses of their kind."""
    sample = table.only(range(0, len(table.rows), len(table.rows) // _SAMPLE_ROWS | 1))
    roles = _place_columns(sample, precincts, setup)
    free = [column for column in range(len(table.header)) if column not in roles]
    counts = [column for column in free if _holds_counts(sample, column)]
    roles |= _grouping_columns(table, [column for column in free if column not in counts])
    rolls = {column: _first_said(table.header[column], _ROLL_WORDS) for column in counts}
    if Role.BALLOTS in wanted:
        roles |= _vote_columns(table, [column for column in counts if not rolls[column]], setup)
    elif any(rolls.values()):
        for role in ROLLS:
            named = [column for column in counts if rolls[column] == role]
            by_word = (
                [column for column in named if says(table.header[column], word)]
                for word in _ROLL_WORDS[role].split("|")
            )
            roles |= dict.fromkeys(_total_among(table, next(filter(None, by_word), [])), role)
    else:  # a column per party and their total, or registration listed as if it were a race
        race = Layout(roles).values(table, Role.RACE)
        pattern = "^(total|votes)$" if _registration(race) else "^total$"
        totals = [column for column in counts if says(table.header[column], pattern)]
        roles |= dict.fromkeys(totals[:1], Role.REGISTERED)
    replaced = set(chosen.values())
    layout = Layout({c: role for c, role in roles.items() if role not in replaced} | chosen)
    suggest_values(table, layout)
    return layout


def suggest_values(table: Table, layout: Layout) -> None:
    """Fill in what each method means and which races to count, where the layout does not say."""
    for value in layout.values(table, Role.METHOD):
        guess = Role.IGNORED if is_total(value) else method_meant(value)
        if guess:
            layout.methods.setdefault(value, guess)
    races = layout.values(table, Role.RACE)
    if not layout.races.intersection(races):
        listed = _registration(races) if layout.columns(Role.REGISTERED) else []
        layout.races = set(listed or _top_office(races))


def ballots_beside_candidates(table: Table, layout: Layout) -> bool:
    """Whether rows are candidates, and yet the count is of ballots rather than of their votes."""
    counted = (table.header[column] for column in layout.columns(Role.BALLOTS))
    return any(says(heading, "candidate|choice") for heading in table.header) and all(
        says(heading, _BALLOT_WORDS[0]) for heading in counted
    )


def method_meant(text: str) -> Role | None:
    return _first_said(text, _METHOD_WORDS)


def _registration(races: list[str]) -> list[str]:
    return [race for race in races if says(race, "^registered voters( total)?$")][:1]


def _distinct(table: Table, column: int | None) -> list[str]:
    """A column's values in order of appearance, without blanks or repeated headers."""
    skipped = ("", "" if column is None else table.header[column])
    return [value for value in dict.fromkeys(table.texts(column)) if value not in skipped]


def _first_said(text: str, patterns: dict[Role, str]) -> Role | None:
    return next((role for role, pattern in patterns.items() if says(text, pattern)), None)


def _place_columns(sample: Table, precincts: Sequence[Precinct], setup: Setup) -> dict[int, Role]:
    """The column, or pair of columns, that names the most precincts."""
    codes, columns = PrecinctCodes(precincts), range(len(sample.header))
    named = [column for column in columns if names_precinct(sample.header[column], setup)]
    wards = [column for column in columns if names_ward(sample.header[column], setup)]

    def found(option: tuple[int, int | None]) -> float:
        cells, ward_cells = (restored(sample.texts(column)) for column in option)
        pairs = set(zip(cells, ward_cells, strict=True))
        matched = len(set(codes.find_each(pairs).values()) - {None})
        # Counts can look like ids, so a column needs its heading or most of its cells to say so.
        if option[0] in named:
            return 2 * matched + 0.1
        return matched if matched > 0.7 * len(pairs) else 0

    options = [(c, w) for w in (None, *wards[:2]) for c in (*named[:8], *columns[:8]) if c != w]
    precinct, ward = best = max(options, key=found)
    if not found(best):
        return {}
    return {precinct: Role.PRECINCT} | ({} if ward is None else {ward: Role.WARD})


def _holds_counts(sample: Table, column: int) -> bool:
    cells = list(filter(None, sample.texts(column)))[:60]
    counts = [cell for cell in cells if is_number(cell) and not cell.endswith("%")]
    return len(counts) > len(cells) * 0.6 and not says(sample.header[column], _NOT_A_COUNT)


def _grouping_columns(table: Table, columns: list[int]) -> dict[int, Role]:
    roles: dict[Role, int] = {}
    for column in columns[:20]:
        heading, values = table.header[column], _distinct(table, column)
        named = says(heading, r"method|\bmode\b|^(vote |ballot |count )?type$|counting group")
        known = [one for one in values[:MOST_METHODS] if method_meant(one)]
        spelled_out = sum(len(one) > 2 for one in known) > len(values) / 2
        if len(values) <= MOST_METHODS and ((named and known) or spelled_out):
            roles.setdefault(Role.METHOD, column)
        elif says(heading, r"\brace|contest|office|^election( name)?$") and len(values) > 1:
            roles.setdefault(Role.RACE, column)
    return {column: role for role, column in roles.items()}


def _vote_columns(table: Table, columns: list[int], setup: Setup) -> dict[int, Role]:
    """A count of ballots if there is one, and otherwise the candidates for the top office."""
    offices = {column: _office(table.header[column]) for column in columns}
    methods = {column: method_meant(table.header[column]) for column in columns}
    unsplit = [column for column in columns if not methods[column]]
    for pattern in _BALLOT_WORDS:
        named = [one for one in unsplit if says(table.header[one], pattern) and _whole(table, one)]
        if named:
            alike = [one for one in named if offices[one] == offices[named[0]]]
            split = (one for one in columns if offices[one] in ("", offices[named[0]]))
            roles = {one: method for one in split if (method := methods[one])}
            return roles | dict.fromkeys(_total_among(table, alike), Role.BALLOTS)
    if top := _top_office([office for office in offices.values() if office]):
        race = [column for column in columns if offices[column] in top]
        if not any(methods[column] for column in race):
            return dict.fromkeys(_total_among(table, race), Role.BALLOTS)
        columns = race
    if roles := {column: method for column in columns if (method := methods[column])}:
        return roles
    rest = [column for column in columns if not names_ward(table.header[column], setup)]
    return dict.fromkeys(rest, Role.BALLOTS) if len(rest) == 1 else {}


def _whole(table: Table, column: int) -> bool:
    """False for a percentage written without its sign, which "Turnout" often is."""
    cells = [row[column] for row in table.rows[:60]]
    fractional = [cell for cell in cells if re.fullmatch(r"\d\d?[.,](?!0+$)(\d\d?|\d{4,})", cell)]
    return len(fractional) < len(cells) / 2


def _total_among(table: Table, columns: list[int]) -> list[int]:
    return [column for column in columns if is_total(table.header[column])][:1] or columns


def _office(heading: str) -> str:
    """ "MAYOR" for "MAYOR - Jane Doe", with the candidate on the same line or the next."""
    parts = re.split(r"\s*\n\s*|\s+-\s+|:\s+", heading[:300])
    return " ".join(parts[:-1]).rstrip(" -")


def _top_office(races: list[str]) -> list[str]:
    """The highest one-seat office, or else the first listed, in every party's primary."""
    by_office: dict[str, list[str]] = defaultdict(list)
    for race in races:
        if says(race, r"^(ballots cast|turnout)( total)?$"):
            return [race]
        several = r"(vote for|elect)( up to| not more than)? ([2-9]|\d\d|two|three|four|five)"
        if not says(race, f"{several}|regist|straight|ballots cast"):
            by_office[" ".join(_PARTY.sub("", words(race)).split())].append(race)
    known = (office for top in _TOP_OFFICES for office in by_office if re.search(top, office))
    return by_office[next(chain(known, by_office))] if by_office else races[:1]
