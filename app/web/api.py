"""The JSON API: sending a report and reading the estimate."""

from typing import Annotated

import orjson
from fastapi import APIRouter, Header, Request, Response
from pydantic import BaseModel, Field, StrictFloat, StrictInt, StrictStr

from app.elections.setup import clock_time
from app.estimates.document import LiveDocument
from app.reports.report import Typed
from app.reports.sender import Channel, retry_key
from app.web.intake import judge_now, sender_of, store_report
from app.web.prepared import Prepared
from app.web.problems import Problems
from app.web.site import site_of

router = APIRouter(prefix="/api/v1/elections/{slug}", responses={404: {"model": Problems}})

OPEN_TO_ALL = {"access-control-allow-origin": "*", "access-control-expose-headers": "ETag"}

TextOrNumber = StrictStr | StrictInt | StrictFloat | None


class Submission(BaseModel):
    ward: TextOrNumber = Field(None, examples=["5"])
    precinct: TextOrNumber = Field(None, examples=["7"])
    time: TextOrNumber = Field(None, description="Local time; now if left out.", examples=["09:30"])
    number: TextOrNumber = Field(None, description="The voter number.", examples=[57])
    vote_method: StrictStr | None = Field(None, description='Anything but "in person" is refused.')

    def typed(self) -> Typed:
        # As a JSON number, 7.30 arrives as 7.3.
        time = f"{self.time:.2f}" if isinstance(self.time, float) else self.time
        fields = (self.ward, self.precinct, time, self.number, self.vote_method)
        return Typed(*("" if value is None else str(value) for value in fields))


class Receipt(BaseModel):
    """The report as it was understood."""

    ward: str
    precinct: str
    time: str
    number: int


@router.post(
    "/submissions",
    status_code=201,
    response_model=Receipt,
    responses={
        200: {"model": Receipt, "description": "A repeat, which is counted once"},
        400: {"model": Problems, "description": "A body that cannot be read"},
        413: {"model": Problems, "description": "A body over 16 KB"},
        422: {"model": Problems, "description": "An impossible report"},
        429: {"model": Problems, "description": "Too many reports from one address"},
        503: {"model": Problems, "description": "Try again, with the same Idempotency-Key"},
    },
)
async def send_report(
    slug: str,
    submission: Submission,
    request: Request,
    idempotency_key: Annotated[str, Header(max_length=255)] = "",
) -> Response:
    """Send one voter's report."""
    site, typed = site_of(request), submission.typed()
    showing = await site.showing(slug)
    report = judge_now(site, showing, typed)
    sender = sender_of(request, showing, Channel.API, retry_key(idempotency_key, typed))
    _, is_new = await store_report(site, showing, report, sender)
    receipt = {
        "ward": showing.election.ward_of(report.precinct),
        "precinct": report.precinct,
        "time": clock_time(report.minute),
        "number": report.number,
    }
    return Response(orjson.dumps(receipt), 201 if is_new else 200, media_type="application/json")


@router.get("/estimate", response_model=LiveDocument)
async def latest_estimate(slug: str, request: Request) -> Response:
    """The latest estimate of in-person voters, rounded for privacy."""
    showing = await site_of(request).showing(slug)
    prepared = await showing.page(
        "estimate",
        lambda: Prepared(orjson.dumps(showing.document), "application/json", OPEN_TO_ALL),
    )
    return prepared.response(request)
