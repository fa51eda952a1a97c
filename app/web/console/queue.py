"""An election's first page: how the day stands, and what needs a person."""

from fastapi import Request, Response

from app.web.console.access import NamedElection, private_router
from app.web.console.day import PREFIX, day_of
from app.web.console.health import health_of
from app.web.console.paging import Paging

CASES_A_PAGE = 20
_BUSY_SOURCES_SHOWN = 3

router = private_router(PREFIX)


@router.get("")
def queue(request: Request, listing: NamedElection, page: int = 1) -> Response:
    with day_of(request, listing) as day:
        search, review = day.search, day.review
        ids = review.queue(search)
        paging = Paging(page, len(ids), CASES_A_PAGE)
        return day.page(
            "queue",
            document=review.document,
            health=health_of(day),
            standings=search.standings(),
            flood=day.state.flood,
            busy_sources=search.busy_sources(_BUSY_SOURCES_SHOWN, besides=day.flooding),
            up_to=search.last_id(),
            paging=paging,
            cases=review.cases(search, ids[paging.rows]),
        )
