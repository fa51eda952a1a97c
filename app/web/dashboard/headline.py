"""How turnout is going, in one sentence."""

from typing import NamedTuple

from app.estimates.areas import Area
from app.estimates.document import Figures
from app.messages import translatable
from app.web.i18n import Language
from app.web.precision import shown
from app.web.showing import Showing

# Between these chances, a comparison is too close to call.
UNLIKELY, LIKELY = 0.2, 0.8


class Race(NamedTuple):
    election: str
    chance: float
    in_person_to_pass: float  # with no more mail ballots than have come back


_LIVE = {
    "passed": translatable(
        "About %(count)s people have voted in person so far, "
        "and turnout has already passed the %(election)s total."
    ),
    "above": translatable(
        "About %(count)s people have voted in person so far, "
        "and turnout is on course to pass the %(election)s total."
    ),
    "below": translatable(
        "About %(count)s people have voted in person so far, "
        "and turnout is on course to fall short of the %(election)s total."
    ),
    "close": translatable(
        "About %(count)s people have voted in person so far, "
        "and turnout could end above or below the %(election)s total."
    ),
    "forecast": translatable(
        "About %(count)s people have voted in person so far, on course for %(final)s by closing."
    ),
    "count": translatable("About %(count)s people have voted in person so far."),
}
_CLOSED = {
    "above": translatable(
        "About %(count)s people voted in person, "
        "and turnout probably passed the %(election)s total."
    ),
    "below": translatable(
        "About %(count)s people voted in person, "
        "and turnout probably fell short of the %(election)s total."
    ),
    "close": translatable(
        "About %(count)s people voted in person, "
        "and turnout could be above or below the %(election)s total."
    ),
    "count": translatable("About %(count)s people voted in person."),
}


def city_headline(showing: Showing, language: Language) -> str:
    document = showing.document
    races = [
        Race(one["election"], one["chance"], one["ballots"] - (document["mail"]["returned"] or 0))
        for one in document["comparisons"]
        if one["chance"] is not None
    ]
    return _headline(showing, document["total"], races, language)


def ward_headline(showing: Showing, ward: Area, language: Language) -> str:
    past, returned = ward.known.past, ward.known.mail_so_far
    races = [
        Race(label, chance, past[label] - returned)
        for label, chance in ward.chances.items()
        if label in past
    ]
    figures = Figures(so_far=ward.so_far, at_close=ward.at_close) if ward.so_far else None
    return _headline(showing, figures, races, language)


def _headline(
    showing: Showing, figures: Figures | None, races: list[Race], language: Language
) -> str:
    """The first of `races` is the comparison that leads."""
    setup, phase = showing.election.setup, showing.document["phase"]
    if phase == "before":
        text = translatable("Polls open at %(open_time)s on %(date)s.")
        return language.say(text, open_time=setup.opens, date=language.date(setup.date, "full"))
    if figures is None:
        return language.say(
            translatable("Polls have closed, with too few reports to estimate turnout.")
            if phase == "closed"
            else translatable("Polls are open, but it is too early to estimate turnout.")
        )
    values = {"count": language.number(shown(figures["so_far"])["estimate"])}
    kind = "count"
    if races:
        label, chance, in_person_to_pass = races[0]
        values["election"] = language.past(label)
        kind = "above" if chance >= LIKELY else "below" if chance <= UNLIKELY else "close"
        if phase != "closed" and figures["so_far"]["low"] > in_person_to_pass:
            kind = "passed"
    elif figures["at_close"] and phase != "closed":
        values["final"] = language.number(shown(figures["at_close"])["estimate"])
        kind = "forecast"
    return language.say((_CLOSED if phase == "closed" else _LIVE)[kind], **values)
