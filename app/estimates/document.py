"""The shape of an estimate, as `turnout estimate --json` and the API give it."""

from typing_extensions import TypedDict


class Interval(TypedDict):
    """An estimate and its 95% interval."""

    estimate: int
    low: int
    high: int


class Figures(TypedDict):
    so_far: Interval
    at_close: Interval | None


def final_count(figures: Figures) -> Interval:
    """At closing, or so far if the model makes no forecast."""
    return figures["at_close"] or figures["so_far"]


class WardFigures(Figures):
    ward: str
    reports: int | None  # null in public where a ward is so small that it would name a precinct
    chances: dict[str, float]  # of ending above each past election, by its label


class PrecinctFigures(Figures):
    precinct: str
    ward: str


class CurvePoint(Interval):
    time: str


class ReportCounts(TypedDict):
    received: int
    counted: int
    wards: int
    held: int
    excluded: int


class MailFigures(TypedDict):
    """Citywide; null where unknown."""

    registered: int | None
    sent: int | None
    returned: int | None


class Comparison(TypedDict):
    election: str
    ballots: int  # the past election's total, on the basis below
    basis: str  # "all" ballots, or "in_person" where today's mail ballots are unknown
    in_person_needed: int  # today's in-person voters that would match it
    chance: float | None


class Document(TypedDict):
    election: str
    as_of: str
    model: str
    reports: ReportCounts
    total: Figures | None
    all_ballots: Figures | None  # in person and by mail, where mail returns are known
    mail: MailFigures
    comparisons: list[Comparison]
    wards: list[WardFigures]
    precincts: list[PrecinctFigures]
    curve: list[CurvePoint]  # from opening to as_of
    forecast: list[CurvePoint]  # from as_of to closing


class Dot(TypedDict):
    """Reports in one quarter hour that imply about the same count for the whole city."""

    time: str
    voters: int
    reports: int


class PublicDocument(Document):
    """Rounded, with `precincts` and `dots` released only in batches."""

    published_at: str
    precincts_as_of: str | None
    dots: list[Dot]


class LiveDocument(PublicDocument):
    """What the API serves: the latest publication, and the service's state now."""

    phase: str  # "before", "waiting" (too few reports), "live" or "closed"
    stale: bool
    paused: bool
    notice: str
    simulated: bool


class Headline(TypedDict):
    """The part of a publication that is kept for good."""

    as_of: str
    published_at: str
    reports: int
    total: Figures
