"""The public estimate as spreadsheets."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from app.estimates.areas import Area, precinct_areas, ward_areas
from app.estimates.document import Interval
from app.files.table import write_csv
from app.web.showing import Showing
from app.web.site import site_of
from app.web.spreadsheet import csv_download

router = APIRouter(prefix="/e/{slug}", include_in_schema=False)

_FIGURES = ("so_far", "so_far_low", "so_far_high", "at_close", "at_close_low", "at_close_high")


def _cells(*intervals: Interval | None) -> list[int | None]:
    cells: list[int | None] = []
    for one in intervals:
        cells += [one["estimate"], one["low"], one["high"]] if one else [None] * 3
    return cells


def _past_labels(showing: Showing) -> list[str]:
    return [comparison["election"] for comparison in showing.document["comparisons"]]


def _area_headings(past: list[str]) -> list[str]:
    known = ["registered", "mail_sent", "mail_returned", *(f"ballots {label}" for label in past)]
    return [*_FIGURES, *known]


def _area_cells(area: Area, past: list[str]) -> list[int | None]:
    known = area.known
    counts = [known.registered, known.mail_sent, known.mail_returned, *map(known.past.get, past)]
    whole = [None if count is None else round(count) for count in counts]
    return _cells(area.so_far, area.at_close) + whole


def _wards(showing: Showing) -> str:
    past, as_of = _past_labels(showing), showing.document["as_of"]
    chances = [f"chance_above {label}" for label in past]
    return write_csv(
        ["ward", "as_of", "reports", *_area_headings(past), *chances],
        (
            [ward.id, as_of, ward.reports, *_area_cells(ward, past), *map(ward.chances.get, past)]
            for ward in ward_areas(showing.election, showing.document)
            if ward.so_far
        ),
    )


def _precincts(showing: Showing) -> str:
    past, as_of = _past_labels(showing), showing.document["precincts_as_of"]
    areas = precinct_areas(showing.election, showing.document)
    return write_csv(
        ["precinct", "ward", "name", "as_of", *_area_headings(past)],
        (
            [area.id, area.ward, precinct.name, as_of, *_area_cells(area, past)]
            for precinct, area in zip(showing.election.precincts, areas, strict=True)
            if area.so_far
        ),
    )


def _history(showing: Showing) -> str:
    return write_csv(
        ["as_of", "published_at", "reports", *_FIGURES],
        (
            [
                one["as_of"],
                one["published_at"],
                one["reports"],
                *_cells(one["total"]["so_far"], one["total"]["at_close"]),
            ]
            for one in showing.headlines
        ),
    )


def _offer(name: str, write: Callable[[Showing], str]) -> None:
    @router.get(f"/{name}")
    async def download(slug: str, request: Request) -> Response:
        showing = await site_of(request).showing(slug)
        return await csv_download(request, showing, name, lambda: write(showing))


_offer("wards.csv", _wards)
_offer("precincts.csv", _precincts)
_offer("history.csv", _history)
