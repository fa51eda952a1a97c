"""The form's pages. Each is one voter's own, with its own key and time, so no cache keeps it."""

from fastapi import Request, Response

from app.estimates.areas import ward_areas
from app.reports.judge import last_minute_accepted
from app.reports.report import Report
from app.web.dashboard.headline import ward_headline
from app.web.form.choices import choices_for, precinct_name
from app.web.form.entry import Entry, as_typed
from app.web.form.private_link import token_for
from app.web.i18n import language_of
from app.web.pages import HTML, render
from app.web.prepared import Prepared
from app.web.showing import Showing
from app.web.site import origin_of, site_of

_PRIVATE = {"cache-control": "no-store", "referrer-policy": "no-referrer"}


def minute_now(request: Request, showing: Showing) -> int:
    return showing.election.setup.minute_at(site_of(request).time(showing))


def taking_reports(request: Request, showing: Showing) -> bool:
    setup = showing.election.setup
    return setup.opens <= minute_now(request, showing) <= last_minute_accepted(setup)


def screen(
    request: Request, showing: Showing, name: str, status: int = 200, **context: object
) -> Response:
    language, setup = language_of(request), showing.election.setup
    html = render(
        f"form/{name}.html",
        language,
        showing=showing,
        setup=setup,
        origin=origin_of(request),
        home=f"/e/{showing.listing.slug}",
        minute=minute_now(request, showing),
        last_day=setup.moment(last_minute_accepted(setup)).date(),
        precinct_name=precinct_name,
        **context,
    )
    response = Prepared(html, HTML, _PRIVATE | {"content-language": language.code}).response(
        request
    )
    if status != 200:
        response.status_code = status
    return response


def form_screen(
    request: Request, showing: Showing, name: str, entry: Entry, **context: object
) -> Response:
    election, suggestion = showing.election, entry.doubt and entry.doubt.suggestion
    return screen(
        request,
        showing,
        name,
        422 if entry.problems else 503 if entry.unsent else 200,
        entry=entry,
        choices=choices_for(election, entry.typed),
        suggestion=suggestion and as_typed(election, suggestion, language_of(request)),
        **context,
    )


def thanks_screen(
    request: Request, showing: Showing, report_id: int, report: Report, corrected: bool = False
) -> Response:
    """The same whether the report is new, a repeat or held: a sender learns nothing of others."""
    election = showing.election
    position = election.wards.index(election.ward_of(report.precinct))
    ward = ward_areas(election, showing.document)[position]
    return screen(
        request,
        showing,
        "thanks",
        report=report,
        corrected=corrected,
        ward=ward,
        sentence=ward_headline(showing, ward, language_of(request)),
        token=token_for(showing.listing.signing_key, report_id),
    )
