"""All of an election's reports, as a list or a plot, and acts on many at once."""

from typing import Annotated, Literal

from fastapi import Form, Query, Request, Response
from sqlalchemy import Connection

from app.errors import InputError
from app.estimates.scatter import scatter
from app.reports.moderation import decide
from app.reports.report import Standing
from app.reports.search import NOT_VOUCHED
from app.reports.selection import Filters
from app.web.charts import Plot, time_scale, value_scale
from app.web.console.access import NamedElection, actor_of, private_router
from app.web.console.day import PREFIX, Day, act, day_of
from app.web.console.paging import Paging

REPORTS_A_PAGE = 50

router = private_router(PREFIX)

Decision = Literal["excluded", "counted", "vouched"]


class Listed(Filters):
    order: Literal["suspicious", "influence", "latest"] = "suspicious"
    page: int = 1


class BulkAct(Filters):
    decision: Decision
    reason: str = ""
    back: str = ""


@router.get("/reports")
def list_reports(
    request: Request, listing: NamedElection, filters: Annotated[Listed, Query()]
) -> Response:
    with day_of(request, listing) as day:
        try:
            selection = day.select(filters)
        except InputError as error:
            return day.page("reports", filters=filters, error=error)
        up_to, ids = day.search.last_id(), day.search.ids(selection.which)
        if filters.order == "suspicious":
            ids = day.review.most_suspicious_first(ids)
        elif filters.order == "influence":
            ids = day.review.most_influential_first(ids)
        else:
            ids = ids[::-1]
        paging = Paging(filters.page, len(ids), REPORTS_A_PAGE)
        return day.page(
            "reports",
            filters=filters,
            selection=selection,
            up_to=up_to,
            paging=paging,
            cases=day.review.cases(day.search, ids[paging.rows], with_others=False),
        )


@router.post("/reports")
def decide_many(
    request: Request, listing: NamedElection, form: Annotated[BulkAct, Form()]
) -> Response:
    actor, standing = actor_of(request, listing, form.reason), Standing(form.decision)

    def work(connection: Connection) -> int:
        selection = Day(request, listing, connection).select(form)
        # Restoring a ward must not take back the vouching for some of its reports.
        spare_vouched = standing is Standing.COUNTED and form.standing != Standing.VOUCHED
        which = selection.which & NOT_VOUCHED if spare_vouched else selection.which
        return decide(connection, listing.id, which, standing, actor, selection.words)

    return act(request, listing, form.back, work)


@router.get("/plot")
def plot_reports(
    request: Request, listing: NamedElection, filters: Annotated[Filters, Query()]
) -> Response:
    with day_of(request, listing) as day:
        try:
            selection = day.select(filters)
        except InputError as error:
            return day.page("plot", filters=filters, error=error)
        facts = day.search.facts(selection.which)
        drawn, total = scatter(day.review, facts), sum(map(len, facts.values()))
        plot = drawn and Plot(time_scale(listing.setup.opens, drawn.end), value_scale(0, drawn.top))
        return day.page(
            "plot", filters=filters, selection=selection, total=total, drawn=drawn, plot=plot
        )
