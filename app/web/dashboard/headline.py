"""How turnout is going, in one sentence."""

from app.estimates.document import Figures
from app.messages import translatable
from app.web.i18n import Language
from app.web.precision import shown
from app.web.showing import Showing

# Below this, either way, a comparison is too close to call.
LIKELY = 0.8

_LIVE = {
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
        "and turnout could end either side of the %(election)s total."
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
        "and turnout could be either side of the %(election)s total."
    ),
    "count": translatable("About %(count)s people voted in person."),
}


def headline(
    showing: Showing, figures: Figures | None, chances: dict[str, float], language: Language
) -> str:
    """For the whole place or a ward. The first of `chances` is the comparison that leads."""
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
    if chances:
        label, chance = next(iter(chances.items()))
        values["election"] = language.past(label)
        kind = "above" if chance >= LIKELY else "below" if 1 - chance >= LIKELY else "close"
    elif figures["at_close"] and phase != "closed":
        values["final"] = language.number(shown(figures["at_close"])["estimate"])
        kind = "forecast"
    return language.say((_CLOSED if phase == "closed" else _LIVE)[kind], **values)


def city_headline(showing: Showing, language: Language) -> str:
    document = showing.document
    chances = {
        one["election"]: one["chance"]
        for one in document["comparisons"]
        if one["chance"] is not None
    }
    return headline(showing, document["total"], chances, language)
