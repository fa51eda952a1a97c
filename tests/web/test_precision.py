import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.web.precision import shown, shown_shares, shown_with


def interval(estimate, low, high):
    return {"estimate": estimate, "low": low, "high": high}


@pytest.mark.parametrize(
    ("exact", "rounded"),
    [
        ((312_345, 297_800, 327_100), (312_000, 298_000, 327_000)),
        ((313_345, 271_000, 358_000), (315_000, 270_000, 360_000)),
        ((134, 128, 141), (130, 130, 140)),
        ((420, 90, 9_000), (420, 90, 9_000)),
        ((0, 0, 0), (0, 0, 0)),
    ],
)
def test_a_figure_keeps_the_digits_that_its_interval_supports(exact, rounded):
    assert shown(interval(*exact)) == interval(*rounded)


@given(st.lists(st.integers(0, 10**8), min_size=3, max_size=3).map(sorted))
def test_rounding_keeps_the_order_and_stays_near(counts):
    low, estimate, high = counts
    rounded = shown(interval(estimate, low, high))
    assert rounded["low"] <= rounded["estimate"] <= rounded["high"]
    assert abs(rounded["estimate"] - estimate) <= max(5, min(estimate / 20, (high - low) / 15))


def test_a_sum_agrees_with_its_shown_parts():
    assert shown_with(interval(245_400, 228_000, 265_000), 342_300) == 587_000


def test_a_wide_interval_gives_a_rounder_share():
    assert shown_shares(interval(1_684, 1_120, 2_890), 1_000) == (1.7, 1.1, 2.9)
    assert shown_shares(interval(734, 668, 821), 1_000) == (0.73, 0.67, 0.82)
