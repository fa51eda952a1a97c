"""Whether a report is possible. The form, the API and files all come through here."""

import datetime as dt

from app.elections.directory import ward_name
from app.elections.election import Election
from app.elections.setup import DAY_MINUTES, Setup, clock_time
from app.errors import InputError
from app.messages import Message, translatable
from app.reports import spelling
from app.reports.report import Report, Typed

HALF_DAY = 12 * 60
FAST_CLOCK_MINUTES = 10
QUEUE_MINUTES = 120  # after closing: queues and court orders
FIELD_LENGTH = 100
# A limit of storage, not of plausibility: an unlikely number is doubted, never refused.
LARGEST_NUMBER = 999_999_999


class Refusal(InputError):
    """An impossible report, with a message for each faulty field."""

    def __init__(self, problems: dict[str, Message]) -> None:
        super().__init__(" ".join(f"{name}: {message}" for name, message in problems.items()))
        self.problems = problems


def _refusal(field: str, text: str, **values: str | int) -> Refusal:
    return Refusal({field: Message(text, values)})


def last_minute_accepted(setup: Setup) -> int:
    """Reports are taken until the end of the next day."""
    return 2 * DAY_MINUTES - 1 if setup.closes <= DAY_MINUTES else setup.closes + DAY_MINUTES


def judge(election: Election, typed: Typed, arrived_at: dt.datetime | None) -> Report:
    """The report that `typed` means, or a Refusal. With no arrival time, it arrived when stated."""
    if not spelling.voted_in_person(typed.vote_method[:FIELD_LENGTH]):
        raise _refusal("vote_method", translatable("Only in-person voters have a voter number."))
    problems: dict[str, Message] = {}
    try:
        precinct = find_precinct(election, typed.ward, typed.precinct)
    except Refusal as refusal:
        problems |= refusal.problems
    try:
        minute = _stated_minute(election.setup, typed.time, arrived_at)
    except Refusal as refusal:
        problems |= refusal.problems
    number = spelling.read_number(typed.number) if len(typed.number) <= FIELD_LENGTH else None
    if not number or number > LARGEST_NUMBER:
        problems["number"] = Message(
            translatable("Enter your voter number: a whole number, 1 or more.")
        )
    elif not problems:
        return Report(precinct, minute, number, arrived_at or election.setup.moment(minute))
    raise Refusal(problems)


def find_precinct(election: Election, ward_text: str, precinct_text: str) -> str:
    """The id of the precinct that a voter named, or a Refusal."""
    setup, directory = election.setup, election.directory
    ward_text, precinct_text = ward_text[:FIELD_LENGTH], precinct_text[:FIELD_LENGTH]
    ward = spelling.read_ward(directory, ward_text, setup.ward_label)
    if ward is None and (pair := spelling.split_pair(ward_text.strip() or precinct_text)):
        ward = spelling.read_ward(directory, pair[0], setup.ward_label)
        named = ward and directory.precinct(ward, pair[1])
        given = ward and spelling.read_precinct(
            directory, ward, precinct_text, setup.precinct_label
        )
        if named and (named == given or not precinct_text.strip()):
            return named
        ward = None
    if ward is None and not ward_text.strip() and len(election.wards) == 1:
        ward = election.wards[0]
    if ward is None:
        raise _refusal(
            "ward",
            translatable("Enter your %(ward_label)s, from %(first)s to %(last)s."),
            ward_label=setup.ward_label,
            first=ward_name(election.wards[0]),
            last=ward_name(election.wards[-1]),
        )
    precinct = spelling.read_precinct(directory, ward, precinct_text, setup.precinct_label)
    if precinct is None:
        raise _unknown_precinct(election, ward, precinct_text)
    return precinct


def swapped(election: Election, ward: str, precinct_text: str) -> str | None:
    """The precinct meant if ward and precinct were typed in each other's fields."""
    other_ward = spelling.read_ward(election.directory, precinct_text, election.setup.ward_label)
    return other_ward and election.directory.precinct(other_ward, ward_name(ward))


def _unknown_precinct(election: Election, ward: str, precinct_text: str) -> Refusal:
    directory = election.directory
    names = sorted(
        map(directory.short_name, directory.precincts_in(ward)), key=lambda n: n.zfill(9)
    )
    values: dict[str, str | int] = {
        "ward_label": election.setup.ward_label,
        "precinct_label": election.setup.precinct_label,
        "ward": ward_name(ward),
        "first": names[0],
        "last": names[-1],
    }
    text = translatable(
        "Enter your %(precinct_label)s. In %(ward_label)s %(ward)s they run from "
        "%(first)s to %(last)s."
    )
    if other := swapped(election, ward, precinct_text):
        values |= {
            "other_ward": ward_name(election.ward_of(other)),
            "other_precinct": directory.short_name(other),
        }
        text = translatable(
            "Check your %(precinct_label)s. In %(ward_label)s %(ward)s they run from "
            "%(first)s to %(last)s. Did you mean %(ward_label)s %(other_ward)s, "
            "%(precinct_label)s %(other_precinct)s?"
        )
    return _refusal("precinct", text, **values)


def _stated_minute(setup: Setup, text: str, arrived_at: dt.datetime | None) -> int:
    sent = None if arrived_at is None else setup.minute_at(arrived_at)
    if sent is not None and sent < setup.opens:
        raise _refusal("time", translatable("The polls have not opened yet."))
    if sent is not None and sent > last_minute_accepted(setup):
        raise _refusal("time", translatable("This election is no longer taking reports."))
    minute = spelling.read_time(text[:FIELD_LENGTH]) if text.strip() else sent
    if minute is None:
        raise _refusal("time", translatable("Enter the time you voted, like 9:30 or 18:05."))

    last = setup.closes + QUEUE_MINUTES
    latest = last if sent is None else min(last, sent + FAST_CLOCK_MINUTES)
    if minute < setup.opens:
        # Past midnight on a long day, or else an afternoon typed as a morning.
        later = [minute + DAY_MINUTES] + [minute + HALF_DAY] * (minute < HALF_DAY)
        minute = next((option for option in later if setup.opens <= option <= latest), minute)
    if not setup.opens <= minute <= last:
        raise _refusal(
            "time",
            translatable(
                "Enter a time while the polls were open, %(open_time)s to %(close_time)s."
            ),
            open_time=clock_time(setup.opens),
            close_time=clock_time(setup.closes),
        )
    if sent is None:
        return minute
    if minute > latest:
        raise _refusal(
            "time",
            translatable("That time is still to come. It is now %(now_time)s."),
            now_time=clock_time(sent),
        )
    return min(minute, sent)
