"""A backtest's scores as rows of text, for the terminal and the report."""

import math
from collections.abc import Mapping

_ROWS = {
    "estimate": ("Estimate", "{:,.0f}"),
    "total_error": ("Total error", "{:.1f}%"),
    "total_held": ("Total inside its interval", "{:.0f}%"),
    "ward_error": ("Ward error", "{:.1f}%"),
    "precinct_error": ("Precinct error", "{:.1f}%"),
    "coverage_50": ("Ward coverage at 50%", "{:.0f}%"),
    "coverage_80": ("Ward coverage at 80%", "{:.0f}%"),
    "coverage_95": ("Ward coverage at 95%", "{:.0f}%"),
    "precinct_coverage": ("Precinct coverage at 95%", "{:.0f}%"),
    "interval_score": ("Ward interval score", "{:.0f}"),
    "rank_correlation": ("Wards ranked by change", "{:.2f}"),
    **{
        f"{key}_{part}": (f"{name}: {words}", form)
        for key, name in [
            ("forecast_12", "Forecast at 12:00"),
            ("forecast_15", "Forecast at 15:00"),
            ("so_far", "So far, hourly"),
        ]
        for part, words, form in [
            ("error", "error", "{:.1f}%"),
            ("held", "inside", "{:.0f}%"),
            ("width", "width", "{:.0f}%"),
        ]
    },
    "refit_seconds": ("Refit, CPU time", "{:.2f} s"),
}
_HELD_ONCE_A_DAY = ("total_held", "forecast_12_held", "forecast_15_held")


def score_rows(by_model: Mapping[str, Mapping[str, float]]) -> list[list[str]]:
    """For each score that any model has: its name, then a cell for each model."""
    one_day = any("estimate" in scores for scores in by_model.values())
    rows = []
    for key, (name, form) in _ROWS.items():
        values = [scores.get(key, math.nan) for scores in by_model.values()]
        cells = ["" if math.isnan(value) else form.format(value) for value in values]
        if one_day and key in _HELD_ONCE_A_DAY:
            cells = [{"0%": "no", "100%": "yes"}.get(cell, cell) for cell in cells]
        if any(cells):
            rows.append([name, *cells])
    return rows
