"""Thin, odd and broken inputs: the estimate stays coherent, and honest where that is possible."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model import scores, standard
from model.inputs import PastDay, PastElections, Place, Reports

UNKNOWN = np.full(240, np.nan)


def assert_coherent(fit, place):
    for counts in (fit.so_far, fit.at_close):
        for band in (counts.city, counts.wards, counts.precincts, fit.curve):
            assert np.isfinite(band.quantiles).all()
            assert (np.diff(band.quantiles, axis=0, prepend=0) >= 0).all()
            assert ((band.low <= band.estimate) & (band.estimate <= band.high)).all()
        by_ward = np.bincount(place.ward, counts.precincts.estimate)
        assert counts.wards.estimate == pytest.approx(by_ward)
        assert counts.city.estimate[0] == pytest.approx(by_ward.sum())
    assert (fit.at_close.precincts.estimate >= fit.so_far.precincts.estimate * (1 - 1e-6)).all()
    for curve in (fit.curve.estimate, fit.curve.low, fit.curve.high):
        assert (np.diff(curve) >= -1e-6 * curve[-1]).all()
    assert np.isfinite(list(vars(fit.checks).values())).all()
    assert all(0 <= width <= 1 for _, width in fit.ask_next)


def remembering(place, elections):
    past, kept = place.past, np.arange(len(place.past.year))[elections]
    kinds = tuple(past.kind[one] for one in kept)
    past = PastElections(past.year[kept], kinds, past.turnout[:, kept], past.mail[:, kept])
    return replace(place, past=past)


def rewritten(place, where, value):
    turnout = np.where(where(*np.indices(place.past.turnout.shape)), value, place.past.turnout)
    return replace(place, past=replace(place.past, turnout=turnout, mail=turnout * np.nan))


def without_roll(place):
    return replace(place, registered=UNKNOWN, mail_sent=UNKNOWN, mail_returned=UNKNOWN)


PLACES = {
    "one past election": lambda p: without_roll(remembering(p, slice(-1, None))),
    "only registration": lambda p: replace(
        without_roll(remembering(p, slice(0))), registered=p.registered
    ),
    "nothing at all": lambda p: without_roll(remembering(p, slice(0))),
    "gaps": lambda p: rewritten(p, lambda row, column: (row + 3 * column) % 5 < 2, np.nan),
    "new precincts": lambda p: rewritten(p, lambda row, _: row % 6 == 0, np.nan),
    "a new ward, no roll": lambda p: without_roll(rewritten(p, lambda row, _: row < 25, np.nan)),
    "redrawn lately": lambda p: rewritten(
        p, lambda row, column: (row % 8 == 0) & (column < 10), 3 * p.past.turnout
    ),
    "zero counts": lambda p: rewritten(p, lambda row, column: (row % 9 == 0) | (column == 4), 0),
    "no map": lambda p: replace(p, position=None),
    "half a map": lambda p: replace(p, position=np.where(p.ward[:, None] < 6, p.position, np.nan)),
    "a single ward": lambda p: replace(p, ward=np.zeros_like(p.ward)),
    "a ward per precinct": lambda p: replace(p, ward=np.arange(240)),
    "mail known only from history": without_roll,
    "mail sent to everyone": lambda p: replace(p, mail_sent=p.registered),
    "a roll far too short": lambda p: replace(p, registered=p.registered / 10),
}


@pytest.mark.parametrize("change", PLACES.values(), ids=PLACES)
def test_a_thin_or_odd_place(place, day, change):
    odd = change(place)
    refit = standard.prepare(odd)
    assert_coherent(refit(day.sent_by(13.1), 13.1), odd)
    counts = refit(day.reports, 20).so_far
    assert counts.city.estimate[0] == pytest.approx(day.final.sum(), rel=0.12)
    assert counts.city.low < day.final.sum() < counts.city.high
    assert scores.coverage(counts.precincts, day.final) > 85


@pytest.mark.parametrize(("opens", "closes"), [(6, 19), (10, 12), (0, 24), (18, 27.5)])
def test_any_polling_hours(place, day, opens, closes):
    moved = replace(place, opens=opens, closes=closes)
    hours = np.interp(day.reports.hour, (7, 20), (opens, closes))
    fit = standard.prepare(moved)(replace(day.reports, hour=hours), closes)
    assert_coherent(fit, moved)
    assert fit.so_far.city.estimate[0] == pytest.approx(day.final.sum(), rel=0.06)


@st.composite
def odd_days(draw):
    """Tiny places whose counts, reports and past days owe nothing to each other."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    precincts, elections = draw(st.sampled_from([1, 2, 3, 9, 30])), draw(st.integers(0, 5))
    count = draw(st.sampled_from([1, 10, 60]))

    def counts(*shape):
        values = np.floor(rng.random(shape) * draw(st.sampled_from([1, 3, 500, 100_000])))
        return np.where(rng.random(shape) < draw(st.sampled_from([0, 0.3, 1])), np.nan, values)

    opens = draw(st.sampled_from([0, 7, 21.5]))
    closes = opens + draw(st.sampled_from([0.25, 3, 13, 23.9]))
    turnout, points = counts(precincts, elections), draw(st.integers(1, 5))
    past_day = PastDay(np.sort(rng.uniform(0, 24, points)), np.sort(rng.random(points).round(1)))
    place = Place(
        ward=np.arange(precincts) % draw(st.integers(1, precincts)),
        position=draw(st.sampled_from([None, np.zeros((precincts, 2))])),
        past=PastElections(
            np.sort(rng.choice([1990.5, 2024.5, 2025.5], elections)),
            ("",) * elections,
            turnout,
            np.minimum(turnout, counts(precincts, elections)),
        ),
        registered=counts(precincts),
        mail_sent=counts(precincts),
        mail_returned=counts(precincts),
        year=2026.5,
        kind="",
        opens=opens,
        closes=closes,
        past_days=(past_day,) * draw(st.integers(0, 2)),
    )
    as_of = opens + (closes - opens) * draw(st.sampled_from([0, 0.01, 0.5, 1]))
    hours = np.interp(rng.random(count) ** draw(st.integers(0, 2)), (0, 1), (opens, as_of))
    vouched = rng.random(count) < draw(st.sampled_from([0, 0.3, 1]))
    number = 1 + np.nan_to_num(counts(count))
    return place, Reports(rng.integers(precincts, size=count), hours, number, vouched), as_of


@given(odd_days())
def test_any_legal_input_gives_a_coherent_estimate(odd_day):
    place, reports, as_of = odd_day
    assert_coherent(standard.prepare(place)(reports, as_of), place)
