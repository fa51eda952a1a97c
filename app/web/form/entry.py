"""What a voter has filled in, and what there is to say about it."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Self

from fastapi import Request

from app.elections.directory import ward_name
from app.elections.election import Election
from app.elections.setup import clock_time
from app.messages import Message
from app.reports.doubts import Doubt
from app.reports.judge import FIELD_LENGTH
from app.reports.report import Report, Typed
from app.web.i18n import Language

IN_PERSON = "in person"


@dataclass(frozen=True)
class Entry:
    typed: Typed
    key: str = field(default_factory=lambda: secrets.token_urlsafe(16))  # names its retries
    asked: bool = False  # the one question has been put
    problems: dict[str, Message] = field(default_factory=dict)
    doubt: Doubt | None = None
    doubted: Report | None = None  # as it was understood
    unsent: bool = False  # nothing is wrong with it, but it must be sent again

    @classmethod
    async def posted(cls, request: Request) -> Self:
        form = await request.form(max_files=0, max_fields=20)
        # One past the limit, so that the judge still sees that a field is too long.
        text = {name: str(value)[: FIELD_LENGTH + 1] for name, value in form.items()}
        fields = {name: text.get(name, "") for name in ("ward", "precinct", "time", "number")}
        typed = Typed(**fields, vote_method=text.get("vote_method") or IN_PERSON)
        return cls(typed, text.get("key", ""), asked="asked" in text)

    def questioning(self, report: Report, doubt: Doubt) -> Self:
        return replace(self, asked=True, doubt=doubt, doubted=report)

    def with_time(self, time: str) -> Self:
        """A blank time means now, which must not move if the form is sent again later."""
        return replace(self, typed=replace(self.typed, time=self.typed.time.strip() or time))


def time_to_edit(minute: int, language: Language) -> str:
    """On the language's 12- or 24-hour clock, in a spelling that the judge reads."""
    if "h" not in language.locale.time_formats["short"].pattern:
        return clock_time(minute)
    hour = minute // 60 % 24
    return f"{hour % 12 or 12}:{minute % 60:02d} {'AM' if hour < 12 else 'PM'}"


def as_typed(election: Election, report: Report, language: Language) -> Typed:
    return Typed(
        ward=ward_name(election.ward_of(report.precinct)),
        precinct=election.directory.short_name(report.precinct),
        time=time_to_edit(report.minute, language),
        number=str(report.number),
        vote_method=IN_PERSON,
    )
