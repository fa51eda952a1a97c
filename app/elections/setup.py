"""An election's settings, as in election.toml, and its hours.

A *minute* is a local wall-clock time counted from the election day's midnight, so polls that
close at 01:00 the next morning close at minute 1500.
"""

import datetime as dt
from functools import cached_property
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from app.elections.labels import plain_kind
from app.errors import InputError

DAY_MINUTES = 24 * 60

_PRINTABLE = r"^[^\x00-\x1f]*$"
Word = Annotated[str, StringConstraints(min_length=1, max_length=60, pattern=_PRINTABLE)]


class Setup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=120, pattern=_PRINTABLE)
    date: dt.date = Field(ge=dt.date(1900, 1, 1), le=dt.date(2200, 1, 1))
    timezone: str
    polls_open: dt.time
    polls_close: dt.time
    kind: str = Field(default="", max_length=60, pattern=_PRINTABLE)
    ward_label: Word = "ward"
    precinct_label: Word = "precinct"
    compare_with: tuple[Word, ...] = Field(default=(), max_length=8)
    ballots_cast: dict[Word, PositiveInt] = {}
    lookup_url: str = Field(default="", max_length=500, pattern=r"^(https?://\S+)?$")
    simulated: bool = False

    @classmethod
    def from_fields(cls, fields: dict[str, Any], where: str) -> Self:
        """Validate, raising an InputError that names `where` and each faulty field."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            faults = (
                ": ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ")])
                for fault in error.errors()
            )
            raise InputError(f"{where}: {'; '.join(faults)}") from None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone name like America/New_York") from None
        return name

    _plain_kind = field_validator("kind")(plain_kind)

    @model_validator(mode="after")
    def _open_for_an_hour(self) -> Self:
        if self.polls_open == self.polls_close or self.closes - self.opens < 60:
            raise ValueError("polls_close: must be at least an hour after polls_open")
        return self

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def opens(self) -> int:
        return minute_of_day(self.polls_open)

    @property
    def closes(self) -> int:
        minute = minute_of_day(self.polls_close)
        return minute if minute > self.opens else minute + DAY_MINUTES

    def within_day(self, minute: int) -> int:
        """A time of day as a minute: 00:30 is tomorrow's if polls are then still open."""
        return minute + DAY_MINUTES if minute + DAY_MINUTES <= self.closes else minute

    def minute_on_clock(self, time: str) -> int:
        """The minute that `clock_time` wrote as HH:MM."""
        return self.within_day(minute_of_day(dt.time.fromisoformat(time)))

    def moment(self, minute: int) -> dt.datetime:
        return dt.datetime.combine(self.date, dt.time(), self.zone) + dt.timedelta(minutes=minute)

    def minute_at(self, moment: dt.datetime) -> int:
        local = moment.astimezone(self.zone)
        return (local.date() - self.date).days * DAY_MINUTES + minute_of_day(local.time())


def minute_of_day(time: dt.time) -> int:
    return time.hour * 60 + time.minute


def clock_time(minute: int) -> str:
    """A minute as HH:MM."""
    return f"{minute // 60 % 24:02d}:{minute % 60:02d}"
