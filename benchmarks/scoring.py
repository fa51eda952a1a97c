"""Scoring many fits at once, and printing tables, for the estimator's benchmarks."""

from collections.abc import Iterable, Sequence

import numpy as np

from model import scores
from model.arrays import FloatArray
from model.fit import Counts
from model.inputs import Place

SCORE_HEADINGS = (
    "Days",
    "Total error",
    "Ward error",
    "City held at 50/80/95%",
    "Wards held at 50/80/95%",
    "Precincts held at 95%",
)


def score(counts: Counts, place: Place, truth: FloatArray) -> list[float]:
    city, wards = truth.sum(keepdims=True), np.bincount(place.ward, truth)
    return [
        scores.summed_error(counts.city.estimate, city),
        scores.summed_error(counts.wards.estimate, wards),
        *(scores.coverage(counts.city, city, level) for level in scores.LEVELS),
        *(scores.coverage(counts.wards, wards, level) for level in scores.LEVELS),
        scores.coverage(counts.precincts, truth),
    ]


def mean_scores(days: Sequence[list[float]]) -> list[str]:
    total, ward, *held, precincts = np.mean(days, axis=0)
    levels = (" / ".join(f"{one:.1f}" for one in part) for part in (held[:3], held[3:]))
    return [str(len(days)), f"{total:.1f}%", f"{ward:.1f}%", *levels, f"{precincts:.1f}"]


def heading(cells: Sequence[str]) -> None:
    print()
    row(cells)
    print("|---" * len(cells) + "|")


def row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
