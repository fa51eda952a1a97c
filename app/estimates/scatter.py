"""Every report against the city's curve, each as the city's count if all precincts were like it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from app.estimates.document import CurvePoint
from app.estimates.review import LIKELY_WRONG, Review
from model.arrays import IntArray

HEADROOM = 1.6  # of the chart, over the city's count; dots above it are drawn at the top
_MOST_DOTS = 2_000
_CELLS = 70  # each way, when there are more reports than that


@dataclass(frozen=True)
class Dot:
    report_id: int
    minute: int
    voters: float
    kind: str  # "counted", "suspect" or "uncounted"


@dataclass(frozen=True)
class Scatter:
    minutes: list[int]
    curve: list[CurvePoint]
    end: int
    top: float
    dots: list[Dot]  # suspects last, to be drawn on top


def scatter(review: Review, facts: Mapping[str, IntArray]) -> Scatter | None:
    """Of `Search.facts`. Where dots would pile up, the most suspicious stands for the pile."""
    document, setup = review.document, review.election.setup
    if document is None or document["total"] is None:
        return None
    curve, city = document["curve"], document["total"]["so_far"]["estimate"]
    minutes = [setup.minute_on_clock(point["time"]) for point in curve]
    top, end = HEADROOM * max(city, 1), max(minutes[-1], setup.opens + 60)
    if not facts:
        return Scatter(minutes, curve, end, top, [])

    cast = {one["precinct"]: one["so_far"]["estimate"] for one in document["precincts"]}
    ids, stated, numbers, counts = np.concatenate(list(facts.values())).T
    sizes = np.repeat([cast.get(precinct, 0) for precinct in facts], list(map(len, facts.values())))
    voters = np.minimum(numbers / np.maximum(sizes, 1) * city, top)
    at = np.clip(stated, setup.opens, end)
    wrong = np.where(counts, np.nan_to_num(review.checks("wrong", ids)), -1)

    shown = np.argsort(-wrong, kind="stable")
    if len(shown) > _MOST_DOTS:
        across = (at - setup.opens) * _CELLS // (end - setup.opens)
        cells = across * (_CELLS + 1) + (voters / top * _CELLS).astype(int)
        shown = shown[np.sort(np.unique(cells[shown], return_index=True)[1])]
    kinds = np.where(counts, np.where(wrong >= LIKELY_WRONG, "suspect", "counted"), "uncounted")
    dots = [Dot(int(ids[i]), int(at[i]), float(voters[i]), str(kinds[i])) for i in shown[::-1]]
    return Scatter(minutes, curve, end, top, dots)
