"""The public estimate as spreadsheets."""

from collections.abc import Callable
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from app.estimates.document import Figures
from app.files.table import write_csv
from app.web.api import OPEN_TO_ALL
from app.web.prepared import Prepared
from app.web.showing import Showing
from app.web.site import site_of

router = APIRouter(prefix="/e/{slug}", include_in_schema=False)

_FIGURES = ("so_far", "so_far_low", "so_far_high", "at_close", "at_close_low", "at_close_high")


def _cells(figures: Figures) -> list[int | None]:
    cells: list[int | None] = []
    for one in (figures["so_far"], figures["at_close"]):
        cells += [one["estimate"], one["low"], one["high"]] if one else [None] * 3
    return cells


def _wards(showing: Showing) -> str:
    document = showing.document
    past = [comparison["election"] for comparison in document["comparisons"]]
    return write_csv(
        ["ward", "as_of", "reports", *_FIGURES, *(f"chance_above {label}" for label in past)],
        (
            [
                ward["ward"],
                document["as_of"],
                ward["reports"],
                *_cells(ward),
                *map(ward["chances"].get, past),
            ]
            for ward in document["wards"]
        ),
    )


def _precincts(showing: Showing) -> str:
    names = {precinct.id: precinct.name for precinct in showing.election.precincts}
    as_of = showing.document["precincts_as_of"]
    return write_csv(
        ["precinct", "ward", "name", "as_of", *_FIGURES],
        (
            [one["precinct"], one["ward"], names.get(one["precinct"]), as_of, *_cells(one)]
            for one in showing.document["precincts"]
        ),
    )


def _history(showing: Showing) -> str:
    return write_csv(
        ["as_of", "published_at", "reports", *_FIGURES],
        (
            [one["as_of"], one["published_at"], one["reports"], *_cells(one["total"])]
            for one in showing.headlines
        ),
    )


def _offer(name: str, write: Callable[[Showing], str]) -> None:
    @router.get(f"/{name}")
    async def download(slug: str, request: Request) -> Response:
        showing = await site_of(request).showing(slug)
        saved_as = f"attachment; filename*=UTF-8''{quote(slug)}-{name}"
        headers = OPEN_TO_ALL | {"content-disposition": saved_as}
        prepared = await showing.page(
            name, lambda: Prepared(write(showing), "text/csv; charset=utf-8", headers)
        )
        return prepared.response(request)


_offer("wards.csv", _wards)
_offer("precincts.csv", _precincts)
_offer("history.csv", _history)
