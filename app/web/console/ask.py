"""Where to ask next, and flyers to take there."""

from typing import Annotated
from urllib.parse import quote, urlencode, urlsplit

from fastapi import HTTPException, Query, Request, Response
from markupsafe import Markup

from app.elections.directory import ward_name
from app.elections.election import Election
from app.web.console.access import NamedElection, private_router
from app.web.console.day import PREFIX, day_of
from app.web.console.qr import qr_code
from app.web.i18n import languages
from app.web.pages import render
from app.web.site import origin_of

MOST_FLYERS = 200

router = private_router(PREFIX + "/ask")


@router.get("")
def ask_next(request: Request, listing: NamedElection) -> Response:
    with day_of(request, listing) as day:
        inspection = day.review.inspection
        places = [
            (precinct, 1 - width)
            for precinct, width in (inspection.ask_next if inspection else ())
            if precinct in day.election.precinct_index
        ]
        return day.page("ask", places=places, document=day.review.document)


@router.get("/flyers")
def flyers(
    request: Request,
    listing: NamedElection,
    precinct: Annotated[list[str] | None, Query()] = None,
    ward: str = "",
) -> Response:
    """One for each precinct named, or each in a ward, or else one for anywhere."""
    with day_of(request, listing) as day:
        election, origin = day.election, origin_of(request)
        precincts = election.directory.precincts_in(ward) if ward in election.wards else precinct
        if any(one not in election.precinct_index for one in precincts or ()):
            raise HTTPException(404, "There is no such precinct.")
        form = f"{origin}/e/{quote(listing.slug)}/report"
        sheets = [_flyer(election, form, one) for one in (precincts or [""])[:MOST_FLYERS]]
        words = [
            Markup(render("console/flyer_words.html", language, setup=election.setup))
            for language in languages().values()
        ]
        return day.page(
            "flyers",
            flyers=sheets,
            left_out=len(precincts or [""]) - len(sheets),
            words=words,
            form=form,
            local=urlsplit(origin).hostname in ("localhost", "127.0.0.1", "::1"),
        )


def _flyer(election: Election, form: str, precinct: str) -> tuple[str, Markup]:
    if precinct:
        ward, name = election.ward_of(precinct), election.directory.short_name(precinct)
        form += "?" + urlencode({"ward": ward_name(ward), "precinct": name})
    return precinct, qr_code(form)
