"""A report as it was typed, and as it is kept."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum


class Standing(StrEnum):
    COUNTED = "counted"
    VOUCHED = "vouched"  # counted, and never treated as an outlier
    HELD = "held"  # beyond its sender's allowance, waiting for an organizer
    EXCLUDED = "excluded"  # by an organizer
    WITHDRAWN = "withdrawn"  # by its sender

    @property
    def counts(self) -> bool:
        return self in (Standing.COUNTED, Standing.VOUCHED)


@dataclass(frozen=True, slots=True)
class Typed:
    """The fields as they were sent. A blank time means the time of sending."""

    ward: str
    precinct: str
    time: str
    number: str
    vote_method: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    precinct: str  # the precinct's id
    minute: int  # the stated time, which may be a little after closing
    number: int
    arrived_at: dt.datetime
    standing: Standing = Standing.COUNTED
