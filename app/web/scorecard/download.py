"""The closing estimate beside the results, place by place, as a spreadsheet."""

import numpy as np

from app.estimates.scorecard.card import Scorecard
from app.files.table import write_csv
from model.arrays import FloatArray
from model.fit import Band


def scorecard_csv(card: Scorecard) -> str:
    election, final, truth = card.election, card.final, card.truth
    wards = zip(election.wards, _cells(final.wards, truth.wards), strict=True)
    precincts = zip(election.precincts, _cells(final.precincts, truth.precincts), strict=True)
    city = [final.city["estimate"], final.city["low"], final.city["high"], truth.city]
    return write_csv(
        ["level", "ward", "precinct", "estimate", "low", "high", "result"],
        [
            ["total", None, None, *city],
            *(["ward", ward, None, *cells] for ward, cells in wards),
            *(["precinct", one.ward, one.id, *cells] for one, cells in precincts),
        ],
    )


def _cells(band: Band, truth: FloatArray) -> list[list[int | None]]:
    rows = np.column_stack([band.estimate, band.low, band.high, truth])
    return [[None if np.isnan(count) else round(count) for count in row] for row in rows.tolist()]
