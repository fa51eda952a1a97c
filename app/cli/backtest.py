"""turnout backtest"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from app.settings import Model

if TYPE_CHECKING:
    from app.estimates.backtest import FinishedDay, Summary, Trial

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


def backtest(
    folders: Annotated[list[Path], typer.Argument(help="Election folders with a results.csv.")],
    model: Annotated[
        list[Model] | None, typer.Option(help="Score only this model. May be repeated.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score the models against the results of finished elections."""
    from app.estimates.backtest import Trial, means, summaries

    models = [str(one) for one in Model if one in (model or Model)]
    days = [_read_day(folder) for folder in folders]
    trials = [{name: Trial(day, name) for name in models} for day in days]
    scores = [summaries(day, tried) for day, tried in zip(days, trials, strict=True)]
    if json:
        detail = [_day_json(*one) for one in zip(days, trials, scores, strict=True)]
        typer.echo(orjson.dumps({"days": detail, "means": means(scores)}))
        return
    for day, by_model in zip(days, scores, strict=True):
        _print(f"{day.election.setup.name}: {day.truth.city:,} voted in person", by_model)
    if len(days) > 1:
        _print(f"Mean of {len(days)} days", means(scores))


def _read_day(folder: Path) -> "FinishedDay":
    from app.estimates.backtest import FinishedDay
    from app.estimates.scorecard.truth import Truth
    from app.files.folder import read_folder, read_results

    contents = read_folder(folder)
    truth = Truth.of(contents.election, read_results(folder, contents.election))
    return FinishedDay(contents.election, contents.reports, truth)


def _day_json(
    day: "FinishedDay", trials: "dict[str, Trial]", scores: "dict[str, Summary]"
) -> dict[str, object]:
    marks = {
        name: {"total": trial.total, "forecasts": trial.forecasts, "so_far": trial.so_far}
        for name, trial in trials.items()
    }
    return {
        "election": day.election.slug,
        "truth": day.truth.city,
        "precincts_without_results": day.truth.missing,
        "last_time": day.last_time and day.last_time.election,
        "models": {name: {**summary, **marks.get(name, {})} for name, summary in scores.items()},
    }


def _print(title: str, by_model: "dict[str, Summary]") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table("", *(Column(name, justify="right") for name in by_model), box=None)
    for key, (label, form) in _ROWS.items():
        values = [scores.get(key, math.nan) for scores in by_model.values()]
        cells = ["" if math.isnan(value) else form.format(value) for value in values]
        if any(cells):
            table.add_row(label, *cells)
    console = Console(markup=False, highlight=False)
    console.print(title, style="bold")
    console.print(table, "")
