"""What the form fetches on demand: the lists of precincts, and the map.

Each covers the whole election, so that no request says where a voter lives.
"""

import orjson
from fastapi import APIRouter, HTTPException, Request, Response

from app.elections.derived import per_election
from app.elections.directory import ward_name
from app.elections.election import Election
from app.elections.outlines import Outline, outlines_of
from app.web.form.choices import precinct_list
from app.web.prepared import Prepared
from app.web.site import site_of

router = APIRouter(prefix="/e/{slug}")

STREET_LEVEL = 8000  # a grid of about 4 m in a city 30 km across


@per_election
def _lists(election: Election) -> Prepared:
    lists = {ward: precinct_list(election, ward) for ward in election.wards}
    return Prepared(orjson.dumps(lists), "application/json")


def _drawn(name: str, outline: Outline) -> dict[str, object]:
    return {"name": name, "path": outline.path, "label": (outline.x, outline.y, outline.room)}


@per_election
def _map(election: Election) -> Prepared:
    outlines = outlines_of(election, STREET_LEVEL)
    if outlines is None:
        raise HTTPException(404)
    drawing = {
        "width": outlines.width,
        "height": outlines.height,
        "wards": [_drawn(ward_name(ward), outline) for ward, outline in outlines.wards.items()],
        "precincts": [
            {"id": id_, "ward": election.ward_of(id_)}
            | _drawn(election.directory.short_name(id_), outline)
            for id_, outline in outlines.precincts.items()
        ],
    }
    return Prepared(orjson.dumps(drawing), "application/json")


@router.get("/places.json")
async def precinct_lists(slug: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    return (await showing.page("places", lambda: _lists(showing.election))).response(request)


@router.get("/finder.json")
async def finder_map(slug: str, request: Request) -> Response:
    showing = await site_of(request).showing(slug)
    return (await showing.page("finder", lambda: _map(showing.election))).response(request)
