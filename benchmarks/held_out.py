"""Philadelphia's past elections, each estimated from those before it and a real day's reports.

A report keeps its division, its time and its share of the division's final count, so it keeps its
mistakes too. Only the final counts are those of the other election.
"""

from dataclasses import replace

import numpy as np

from app.elections.election import Election
from benchmarks.real_days import PHILADELPHIA, as_arrays, real_day
from benchmarks.scoring import SCORE_HEADINGS, heading, mean_scores, row, score
from benchmarks.typical_days import typical_without
from model import standard
from model.arrays import FloatArray
from model.inputs import PastElections, Place, Reports

HISTORY = PHILADELPHIA[0]  # none of its past elections is a real day that is scored
FIRST_YEAR = 2010
CASES = {  # past elections known, and reports
    "All history and reports": (40, 2000),
    "100 reports": (40, 100),
    "25 reports": (40, 25),
    "Four past elections": (4, 2000),
    "One past election": (1, 2000),
}


def on_the_eve(place: Place, election: int, remembered: int) -> Place:
    past, kept = place.past, slice(max(0, election - remembered), election)
    before = PastElections(
        past.year[kept], past.kind[kept], past.turnout[:, kept], past.mail[:, kept]
    )
    return replace(place, past=before, year=past.year[election], kind=past.kind[election])


def borrowed(
    rng: np.random.Generator, lender: str, election: Election, final: FloatArray, most: int
) -> Reports:
    day, (_, reports) = real_day(lender), as_arrays(lender)
    index = election.precinct_index
    precinct = np.array([index.get(day.election.precincts[p].id, -1) for p in reports.precinct])
    growth = final[precinct] / np.maximum(day.truth.precincts[reports.precinct], 1)
    growth[precinct < 0] = 0
    # Where fewer vote, fewer report.
    kept = np.flatnonzero(rng.random(len(reports)) < growth / np.quantile(growth, 0.9))
    kept = rng.permutation(kept)[:most]
    number = np.maximum(np.round((reports.number - 0.5) * growth + 0.5), 1)
    return Reports(precinct[kept], reports.hour[kept], number[kept], reports.vouched[kept])


def main() -> None:
    place, _ = as_arrays(HISTORY)
    heading(["Held-out elections", *SCORE_HEADINGS])
    for case, (remembered, most) in CASES.items():
        rng, days = np.random.default_rng(0), []
        for election in np.flatnonzero(place.past.year > FIRST_YEAR):
            eve = on_the_eve(place, election, remembered)
            final = np.nan_to_num(place.past.turnout[:, election])
            for lender in PHILADELPHIA:
                refit = standard.prepare(eve, typical_without(lender))
                fit = refit(
                    borrowed(rng, lender, real_day(HISTORY).election, final, most), place.closes
                )
                days.append(score(fit.so_far, eve, final))
        row([case, *mean_scores(days)])


if __name__ == "__main__":
    main()
