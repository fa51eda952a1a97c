"""turnout calibration"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from app.errors import InputError

if TYPE_CHECKING:
    from model.upsets import Tails

_VERDICTS = {
    "consistent": "The number of upsets is consistent with honest forecasts",
    "padded": "Too few upsets: the forecasts padded their uncertainty",
    "overconfident": "Too many upsets: the forecasts were overconfident",
}
_PLOT_TYPES = (".png", ".svg", ".pdf")

Columns = list[str] | None


def calibration(
    file: Annotated[Path, typer.Argument(help="Forecasts and outcomes, as CSV or xlsx.")],
    probability: Annotated[
        Columns,
        typer.Option(
            metavar="COLUMN",
            help="The chance of a yes. Repeat to add up candidates on the same side.",
            show_default="probability",
        ),
    ] = None,
    outcome: Annotated[
        Columns,
        typer.Option(
            metavar="COLUMN",
            help="1 or 0, yes or no; blank if undecided. Repeat for a yes in any of them.",
            show_default="outcome",
        ),
    ] = None,
    where: Annotated[
        Columns, typer.Option(metavar="COLUMN=VALUE", help="Keep these rows; != drops them.")
    ] = None,
    race: Annotated[
        Columns, typer.Option(metavar="COLUMN", help="Names the race, with a row per candidate.")
    ] = None,
    side: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Adds up a race's candidates, as by party.")
    ] = None,
    percent: Annotated[bool, typer.Option("--percent", help="Read 0.5 as 0.5%.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the plots as .png, .svg or .pdf.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the test as JSON.")] = False,
) -> None:
    """Test yes/no forecasts for too few upsets, or too many."""
    from app.files.forecasts import Layout, read_forecasts
    from app.files.limits import read_file
    from model.upsets import Upsets, verdict

    if plot and plot.suffix.lower() not in _PLOT_TYPES:
        raise InputError(f"--plot: {plot} must end in one of {', '.join(_PLOT_TYPES)}.")
    columns = probability or Layout.probability, outcome or Layout.outcome
    layout = Layout(*columns, where or (), race or (), side, percent)
    forecasts = read_forecasts(read_file(file), file.name, layout)
    upsets = Upsets.of(forecasts.probability, forecasts.outcome)
    poisson, exact = upsets.poisson_tails(), upsets.exact_tails()
    toss_ups = len(forecasts.outcome) - len(upsets.chance)
    words = f"{_VERDICTS[verdict(exact)]}, assuming that the races are independent."
    if not len(upsets.chance):
        words = "No forecast named a loser, so there is nothing to test."
    if upsets.impossible:
        words += f" But {upsets.impossible:,} given no chance at all happened: that was too sure."
    if plot:
        from app.cli.upset_plot import save_plot

        save_plot(upsets, words, file.name, plot)
    if json:
        test = {
            "forecasts": len(forecasts.outcome),
            "undecided": forecasts.undecided,
            "toss_ups": toss_ups,
            "expected_upsets": upsets.expected,
            "upsets": upsets.seen,
            "impossible_upsets": upsets.impossible,
            "p_value": poisson.few,
            "poisson": poisson,
            "exact": exact,
            "verdict": verdict(exact),
            "explanation": words,
        }
        typer.echo(orjson.dumps(test))
        return
    typer.echo(f"Forecasts        {len(forecasts.outcome):,}")
    if toss_ups:
        typer.echo(f"Toss-ups         {toss_ups:,}, with no predicted loser")
    if forecasts.undecided:
        typer.echo(f"Undecided        {forecasts.undecided:,} more, left out")
    typer.echo(f"Upsets expected  {upsets.expected:,.2f}\nUpsets seen      {upsets.seen:,}\n")
    typer.echo(f"{'':17}{'This few or fewer':20}This many or more")
    typer.echo(f"Poisson          {_tails(poisson)}\nExact            {_tails(exact)}\n\n{words}")


def _tails(tails: "Tails") -> str:
    few, many = (f"{p:.4f}" if p >= 0.0001 else "under 0.0001" for p in (tails.few, tails.many))
    return f"{few:20}{many}"
