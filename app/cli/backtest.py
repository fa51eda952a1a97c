"""turnout backtest"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from app.errors import InputError
from app.settings import Model

if TYPE_CHECKING:
    from app.estimates.backtest import FinishedDay, Summary, Trial
    from app.estimates.scorecard.review import Review


def backtest(
    folders: Annotated[list[Path], typer.Argument(help="Election folders with a results.csv.")],
    model: Annotated[
        list[Model] | None, typer.Option(help="Score only this model. May be repeated.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write the scorecards as a page.")
    ] = None,
) -> None:
    """Score the models against the results of finished elections."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    from app.estimates.backtest import Trial, means, summaries
    from app.estimates.scorecard.review import Review

    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise InputError(f"--report: {report} must be an .html file in a folder that exists.")
    models = [str(one) for one in Model if one in (model or Model)]
    days = [_read_day(folder) for folder in folders]
    scores, details, reviews = [], [], []
    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task("Scoring", total=len(days) * (len(models) + 4 * bool(report)))
        for day in days:
            progress.update(task, description=day.election.setup.name)
            trials = {}
            for name in models:
                trials[name] = Trial(day, name)
                progress.advance(task)
            scores.append(summaries(day, trials))
            details.append(_day_json(day, trials, scores[-1]))
            if report:
                first = trials[models[0]]
                reviews.append(
                    Review.of(first, scores[-1], lambda x: progress.advance(task, 4 * x))
                )
        if report:
            _write_report(report, reviews)
        progress.update(task, description="Scored", total=1, completed=1)
    if report:
        typer.echo(f"Wrote {report}.", err=True)
    if json:
        typer.echo(orjson.dumps({"days": details, "means": means(scores)}))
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
    if truth is None:
        raise InputError(
            f"{folder}: scoring needs results for nine precincts in ten, not all zero."
        )
    return FinishedDay(contents.election, contents.reports, truth)


def _write_report(path: Path, reviews: "list[Review]") -> None:
    from app.web.scorecard.report import render_report

    try:
        path.write_text(render_report(reviews), encoding="utf-8")
    except OSError as error:
        raise InputError(f"--report: {path}: {error.strerror}.") from None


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

    from app.estimates.scorecard.wording import score_rows

    table = Table("", *(Column(name, justify="right") for name in by_model), box=None)
    for row in score_rows(by_model):
        table.add_row(*row)
    console = Console(markup=False, highlight=False)
    console.print(title, style="bold")
    console.print(table, "")
