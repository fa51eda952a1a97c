"""Writing a fit out as a document, in whole voters that add up."""

import numpy as np

from app.elections.election import Election
from app.elections.setup import clock_time
from app.estimates.document import (
    CurvePoint,
    Document,
    Interval,
    MailFigures,
    PrecinctFigures,
    ReportCounts,
    WardFigures,
)
from app.estimates.estimate import Race
from model.arrays import FloatArray, IntArray
from model.fit import Band, Counts, Fit

# A total over fewer precincts than this would mislead.
_KNOWN_SHARE = 0.9


def known_total(values: FloatArray) -> int | None:
    known = np.count_nonzero(~np.isnan(values))
    return round(np.nansum(values)) if known and known >= _KNOWN_SHARE * len(values) else None


def empty_document(election: Election, model: str, minute: int, counts: ReportCounts) -> Document:
    mail = election.mail
    return Document(
        election=election.slug,
        as_of=election.setup.moment(minute).isoformat(),
        model=str(model),
        reports=counts,
        total=None,
        all_ballots=None,
        mail=MailFigures(
            registered=known_total(mail.registered),
            sent=known_total(mail.sent),
            returned=known_total(mail.returned),
        ),
        comparisons=[],
        wards=[],
        precincts=[],
        curve=[],
        forecast=[],
    )


def fitted_document(
    empty: Document,
    election: Election,
    fit: Fit,
    minute: int,
    reports_by_ward: IntArray,
    races: tuple[Race, ...],
) -> Document:
    cast = _whole(election, fit.so_far.precincts.estimate)
    city, wards, precincts = _levels(election, fit.so_far, cast)
    final_city: Interval | None = None
    final_wards: list[Interval] | list[None] = [None] * len(wards)
    final_precincts: list[Interval] | list[None] = [None] * len(precincts)
    if fit.at_close is not None:
        to_come = np.maximum(fit.at_close.precincts.estimate - fit.so_far.precincts.estimate, 0)
        final = cast + _whole(election, to_come)
        final_city, final_wards, final_precincts = _levels(election, fit.at_close, final)

    chances = [(race, race.chance.round(3).tolist()) for race in races]
    document = empty.copy()
    document["total"] = {"so_far": city, "at_close": final_city}
    document["wards"] = [
        WardFigures(
            ward=ward,
            reports=int(reports_by_ward[index]),
            so_far=wards[index],
            at_close=final_wards[index],
            chances={
                race.election: chance[index]
                for race, chance in chances
                if not np.isnan(race.in_person_needed[index])
            },
        )
        for index, ward in enumerate(election.wards)
    ]
    document["precincts"] = [
        PrecinctFigures(precinct=precinct.id, ward=precinct.ward, so_far=so_far, at_close=at_close)
        for precinct, so_far, at_close in zip(
            election.precincts, precincts, final_precincts, strict=True
        )
    ]
    document["curve"], document["forecast"] = _curves(fit, minute, city, final_city)
    return document


def _whole(election: Election, values: FloatArray) -> IntArray:
    """Round precincts so that no ward, nor the city, gains or loses more than a voter."""
    order = np.argsort(election.ward_of_precinct, kind="stable")
    whole = np.empty(len(values), dtype=np.int64)
    whole[order] = np.diff(np.rint(np.cumsum(values[order])), prepend=0)
    return whole


def _levels(
    election: Election, counts: Counts, precincts: IntArray
) -> tuple[Interval, list[Interval], list[Interval]]:
    wards = election.by_ward(precincts.astype(float)).astype(np.int64)
    return (
        _intervals(counts.city, precincts.sum(keepdims=True))[0],
        _intervals(counts.wards, wards),
        _intervals(counts.precincts, precincts),
    )


def _intervals(band: Band, estimates: IntArray) -> list[Interval]:
    if not (np.isfinite(band.estimate).all() and np.isfinite(band.quantiles).all()):
        raise ArithmeticError("The fit has figures that are not finite.")
    lows = np.minimum(np.rint(band.low).astype(np.int64), estimates)
    highs = np.maximum(np.rint(band.high).astype(np.int64), estimates)
    return [
        {"estimate": estimate, "low": low, "high": high}
        for estimate, low, high in zip(
            estimates.tolist(), lows.tolist(), highs.tolist(), strict=True
        )
    ]


def _curves(
    fit: Fit, minute: int, so_far: Interval, at_close: Interval | None
) -> tuple[list[CurvePoint], list[CurvePoint]]:
    """The curve so far and the forecast, each ending exactly on its headline figure."""
    minutes = np.rint(fit.hours * 60).astype(int).tolist()
    now = minutes.index(minute)
    estimates = np.rint(fit.curve.estimate).astype(np.int64)
    estimates[:now] = np.minimum(estimates[:now], so_far["estimate"])
    estimates[now:] = np.clip(estimates[now:], so_far["estimate"], (at_close or so_far)["estimate"])
    intervals = _intervals(fit.curve, estimates)
    intervals[now], intervals[-1] = so_far, at_close or so_far
    points = [
        CurvePoint(time=clock_time(at), **interval)
        for at, interval in zip(minutes, intervals, strict=True)
    ]
    return points[: now + 1], points[now:] if now + 1 < len(points) else []
