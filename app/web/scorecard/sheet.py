"""A scorecard laid out for its templates. A figure that is unknown is None."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from app.elections.outlines import Outlines, outlines_of
from app.estimates.scorecard.card import Moment, Scorecard
from app.estimates.scorecard.marks import FORECAST_MINUTES, CityMark
from app.web.scorecard import drawings
from app.web.scorecard.drawings import Drawing


def known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


@dataclass(frozen=True)
class WardRow:
    ward: str
    reports: int | None
    estimate: float
    low: float
    high: float
    truth: float | None
    error: float | None
    shade: int
    estimated_change: float | None
    true_change: float | None


@dataclass(frozen=True)
class ShadeRow:
    low: float | None
    high: float | None
    wards: int
    precincts: int


@dataclass(frozen=True)
class CityCall:
    election: str
    chances: list[float | None]  # at each of the card's comparisons
    beaten: bool


@dataclass(frozen=True)
class UpsetChart:
    drawing: Drawing
    rows: dict[float, list[float]]  # up to each chance, every curve's error


@dataclass(frozen=True)
class Sheet:
    card: Scorecard

    @property
    def error(self) -> float:
        return self.card.final.city["estimate"] / self.card.truth.city - 1

    @cached_property
    def marks(self) -> dict[str, float | None]:
        return {name: known(value) for name, value in vars(self.card.marks).items()}

    @cached_property
    def day(self) -> Drawing | None:
        return drawings.day_drawing(self.card) if len(self.card.timeline) > 1 else None

    @cached_property
    def hours(self) -> list[Moment]:
        """The figures that stood on each hour, and at closing."""
        timeline = self.card.timeline
        minutes = [one.minute for one in timeline]
        standing = [
            replace(timeline[bisect_right(minutes, hour) - 1], minute=hour)
            for hour in range(minutes[0] + -minutes[0] % 60, minutes[-1], 60)
        ]
        return [*standing, timeline[-1]]

    @cached_property
    def forecasts(self) -> dict[int, CityMark]:
        """The forecasts for closing that stood on each hour before it."""
        return {
            one.minute: CityMark.of("", forecast, self.card.truth.city)
            for one in self.hours[:-1]
            if (forecast := one.total["at_close"])
        }

    @property
    def featured_forecasts(self) -> dict[int, CityMark]:
        return {minute: one for minute, one in self.forecasts.items() if minute in FORECAST_MINUTES}

    @cached_property
    def wards(self) -> list[WardRow]:
        card = self.card
        band, errors, changes = card.final.wards, card.ward_errors.estimate, card.ward_changes
        reports = {ward["ward"]: ward["reports"] for ward in card.closing["wards"]}
        shades = drawings.shades(errors)
        return [
            WardRow(
                ward=ward,
                reports=reports[ward],
                estimate=float(band.estimate[index]),
                low=float(band.low[index]),
                high=float(band.high[index]),
                truth=known(card.truth.wards[index]),
                error=known(errors[index]),
                shade=int(shades[index]),
                estimated_change=known(changes[0][index]),
                true_change=known(changes[1][index]),
            )
            for index, ward in enumerate(card.election.wards)
            if np.isfinite(band.estimate[index])
        ]

    @cached_property
    def shades(self) -> list[ShadeRow]:
        wards, precincts = (
            np.bincount(drawings.shades(errors.estimate), minlength=drawings.UNKNOWN_SHADE).tolist()
            for errors in (self.card.ward_errors, self.card.precinct_errors)
        )
        return [
            ShadeRow(low, high, wards[shade], precincts[shade])
            for shade, (low, high) in enumerate(pairwise([None, *drawings.SHADE_EDGES, None]))
        ]

    @cached_property
    def outlines(self) -> Outlines | None:
        return outlines_of(self.card.election)

    @property
    def precinct_map(self) -> list[str]:
        outlines = self.outlines.precincts if self.outlines else {}
        names = list(self.card.election.precinct_index)
        return drawings.shaded_paths(outlines, names, self.card.precinct_errors.estimate)

    @cached_property
    def residuals(self) -> dict[str, Drawing]:
        card = self.card
        levels = {
            "wards": (card.final.wards, card.ward_errors),
            "precincts": (card.final.precincts, card.precinct_errors),
        }
        return {
            level: drawings.residual_drawing(band.estimate, errors, whiskers=level == "wards")
            for level, (band, errors) in levels.items()
            if np.isfinite(errors.estimate).any()
        }

    @cached_property
    def change(self) -> Drawing | None:
        ranked = self.marks["rank_correlation"] is not None
        return drawings.change_drawing(*self.card.ward_changes) if ranked else None

    @cached_property
    def city_calls(self) -> list[CityCall]:
        card = self.card
        given = [
            {one["election"]: one["chance"] for one in comparisons}
            for comparisons in card.comparisons.values()
        ]
        return [
            CityCall(
                past["election"],
                [chances.get(past["election"]) for chances in given],
                card.truth.city > past["in_person_needed"],
            )
            for past in card.closing["comparisons"]
        ]

    @cached_property
    def charted_minute(self) -> int | None:
        """Of the calls to draw: the last with a few upsets in prospect, or else the least sure."""
        stakes = {
            minute: min(calls.surprises.expected + calls.surprises.seen, 3)
            for minute, calls in self.card.calls.items()
            if not calls.surprises.certain
        }
        return max(reversed(stakes), key=stakes.__getitem__, default=None)

    @cached_property
    def upsets(self) -> list[UpsetChart]:
        """Raw, then scaled."""
        if self.charted_minute is None:
            return []
        upsets = self.card.calls[self.charted_minute].wards
        return [
            UpsetChart(
                drawings.upset_drawing(upsets, scaled),
                {edge: upsets.errors_up_to(edge, scaled) for edge in (0.1, 0.2, 0.3, 0.4, 0.5)},
            )
            for scaled in (False, True)
        ]
