"""Whether a possible report is also a likely one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from math import log

import numpy as np

from app.elections.directory import ward_name
from app.elections.election import Election
from app.elections.setup import clock_time
from app.messages import Message, translatable
from app.reports.judge import FAST_CLOCK_MINUTES, HALF_DAY, QUEUE_MINUTES, swapped
from app.reports.report import Report
from model.arrays import FloatArray

_TIMES_OFF = 4
_OPENING_QUEUE = 30  # voters who can be through the door within minutes, anywhere
_TIME_SLACK = 10


@dataclass(frozen=True, eq=False)
class Expected:
    """Roughly what each precinct's count should be through the day."""

    smallest: FloatArray  # each precinct's final count; the two differ until there is an estimate
    largest: FloatArray
    minutes: FloatArray
    share: FloatArray  # of the final count, by each of `minutes`

    def between(self, precinct: int, minute: int) -> tuple[float, float]:
        early, late = np.interp(
            [minute - _TIME_SLACK, minute + _TIME_SLACK], self.minutes, self.share
        )
        return float(self.smallest[precinct] * early), float(self.largest[precinct] * late)

    def plausible(self, precinct: int, minute: int) -> tuple[int, float]:
        """The numbers that raise no doubt."""
        low, high = self.between(precinct, minute)
        return max(1, int(low / _TIMES_OFF)), max(high * _TIMES_OFF, high + _OPENING_QUEUE)

    def misfit(self, precinct: int, minute: int, number: int) -> float:
        """How far a number is from what is expected, in logs, forgiving small counts."""
        low, high = self.between(precinct, minute)
        return abs(log((number + 10) / (min(max(number, low), high) + 10)))


class DoubtKind(StrEnum):
    EVENING = "evening"
    SWAP = "swap"
    HIGH = "high"
    LOW = "low"


@dataclass(frozen=True)
class Doubt:
    kind: DoubtKind
    question: Message
    suggestion: Report | None = None


def doubt_about(election: Election, report: Report, expected: Expected) -> Doubt | None:
    setup, index = election.setup, election.precinct_index
    precinct, minute, number = index[report.precinct], report.minute, report.number
    misfit = expected.misfit(precinct, minute, number)

    sent, evening = setup.minute_at(report.arrived_at), minute + HALF_DAY
    if misfit > log(2) and evening <= min(sent + FAST_CLOCK_MINUTES, setup.closes + QUEUE_MINUTES):
        evening = min(evening, sent)
        if expected.misfit(precinct, evening, number) < min(misfit, log(_TIMES_OFF)):
            question = Message(
                translatable(
                    "That number looks more like the evening. Did you vote at %(other_time)s?"
                ),
                {"other_time": clock_time(evening)},
            )
            return Doubt(DoubtKind.EVENING, question, replace(report, minute=evening))

    if misfit > log(2.5):
        short_name = election.directory.short_name
        other = swapped(election, election.ward_of(report.precinct), short_name(report.precinct))
        if other and expected.misfit(index[other], minute, number) < log(1.3):
            question = Message(
                translatable(
                    "Did you mean %(ward_label)s %(other_ward)s, "
                    "%(precinct_label)s %(other_precinct)s?"
                ),
                {
                    "ward_label": setup.ward_label,
                    "precinct_label": setup.precinct_label,
                    "other_ward": ward_name(election.ward_of(other)),
                    "other_precinct": short_name(other),
                },
            )
            return Doubt(DoubtKind.SWAP, question, replace(report, precinct=other))

    low, high = expected.plausible(precinct, minute)
    values: dict[str, str | int] = {"number": number, "stated_time": clock_time(minute)}
    if number > high:
        text = translatable("%(number)s is unusually high for %(stated_time)s there. Is it right?")
        return Doubt(DoubtKind.HIGH, Message(text, values))
    if number < low:
        text = translatable("%(number)s is unusually low for %(stated_time)s there. Is it right?")
        return Doubt(DoubtKind.LOW, Message(text, values))
    return None


def doubt_kinds(
    election: Election, reports: Iterable[Report], expected: Expected
) -> list[DoubtKind | None]:
    """What to flag on each of a file's rows, which nobody is there to be asked about."""
    doubts = (doubt_about(election, report, expected) for report in reports)
    return [doubt.kind if doubt else None for doubt in doubts]
