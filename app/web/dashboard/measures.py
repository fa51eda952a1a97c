"""What a map can show about each ward or precinct, and in which shades."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import floor

import numpy as np

from app.elections.setup import Setup
from app.estimates.areas import Area, ratio
from app.messages import translatable
from app.web.charts import nice_step
from app.web.i18n import Language

UNKNOWN = "–"
# Classes in dashboard.css, from faint to strong.
TEAL = ("t1", "t2", "t3", "t4", "t5", "t6")
OCHRE = ("o1", "o2", "o3", "o4", "o5", "o6")
REPORT_BREAKS = (1, 3, 10, 20, 50)


@dataclass(frozen=True)
class Measure:
    key: str
    name: str  # on its button
    title: str  # over its legend and its column
    values: list[float | None]  # by area
    format: Callable[[float], str]
    breaks: Sequence[float]
    palette: Sequence[str]  # one more than the breaks

    def shade(self, index: int) -> str:
        value = self.values[index]
        return "none" if value is None else self.palette[bisect_right(self.breaks, value)]

    def text(self, index: int) -> str:
        value = self.values[index]
        return UNKNOWN if value is None else self.format(value)

    def ranked(self) -> list[int]:
        """The areas with a value, from the highest to the lowest."""
        known = {index: value for index, value in enumerate(self.values) if value is not None}
        return sorted(known, key=known.__getitem__, reverse=True)


def measures_of(areas: list[Area], setup: Setup, language: Language) -> list[Measure]:
    """Those that are known for at least one area."""
    say, measures = language.say, []

    def add(
        key: str,
        name: str,
        title: str,
        values: list[float | None],
        format: Callable[[float], str] = language.percent,
        classes: Callable[[list[float]], tuple[Sequence[float], Sequence[str]]] = _rising,
    ) -> bool:
        known = [value for value in values if value is not None]
        if known:
            measures.append(Measure(key, name, title, values, format, *classes(known)))
        return bool(known)

    def tens(value: float) -> str:
        return language.number(round(value, -1))

    turnout, mail = say(translatable("Turnout")), say(translatable("Mail ballots"))
    title = say(translatable("Share of registered voters"))
    if not add("turnout", turnout, title, [area.share_of_registered for area in areas]):
        title = say(
            translatable("Voters per %(precinct_label)s"), precinct_label=setup.precinct_label
        )
        per_precinct = [ratio(area.ballots, area.known.precincts) for area in areas]
        add("voters", turnout, title, per_precinct, tens)

    for position, label in enumerate(setup.compare_with):
        key, election = f"past-{position}", language.past(label)
        name = say(translatable("vs. %(election)s"), election=election)
        if any(area.at_close for area in areas):
            title = say(translatable("Change from %(election)s"), election=election)
            changes = [area.change_from(label) for area in areas]
            add(key, name, title, changes, partial(language.percent, signed=True), _diverging)
        else:
            title = say(translatable("Share of the %(election)s total"), election=election)
            add(key, name, title, [area.share_of(label) for area in areas])

    title = say(translatable("Voted by mail, of those registered"))
    shares = [ratio(area.known.mail_returned, area.known.registered) for area in areas]
    if not add("mail", mail, title, shares):
        title = say(translatable("Mail ballots returned"))
        if not add(
            "mail", mail, title, [one.known.mail_returned for one in areas], language.number
        ):
            title = say(translatable("Mail ballots sent"))
            add("mail", mail, title, [area.known.mail_sent for area in areas], language.number)

    title = say(translatable("Reports"))
    reports: list[float | None] = [area.reports for area in areas]
    add("reports", title, title, reports, language.number, lambda _: (REPORT_BREAKS, TEAL))
    return measures


def _rising(values: list[float]) -> tuple[Sequence[float], Sequence[str]]:
    """Round breaks across the bulk of the values, so that one odd area cannot flatten the map."""
    low, high = np.quantile(values, [0.04, 0.96]).tolist()
    # A step finer than a percentage point, or than ten voters, would print as no step.
    finest = 0.01 if high < 5 else 10
    step = nice_step(max((high - low) / len(TEAL), finest), (1, 2, 3, 4, 5))
    count = min(max(floor(high / step) - floor(low / step), 1), len(TEAL) - 1)
    first = round((low + high) / 2 / step - (count - 1) / 2)
    breaks = [round((first + position) * step, 10) for position in range(count)]
    return breaks, _spread(TEAL, len(breaks) + 1)


def _diverging(changes: list[float]) -> tuple[Sequence[float], Sequence[str]]:
    """Teal always means up, and ochre down."""
    breaks, palette = _rising(changes)
    if min(changes) >= 0:
        return breaks, palette
    if max(changes) < 0:
        return breaks, _spread(OCHRE, len(palette))[::-1]
    step = nice_step(max(float(np.quantile(np.abs(changes), 0.9)) / 4, 0.01))
    return [step * count for count in range(-2, 3)], (*OCHRE[4::-2], *TEAL[::2])


def _spread(shades: Sequence[str], count: int) -> list[str]:
    return [shades[index] for index in np.linspace(0, len(shades) - 1, count).round().astype(int)]
