"""The upset test's two plots, as an image."""

import textwrap
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from app.errors import InputError
from model.upsets import TARNISH, Upsets

_INK, _MUTED, _RULE = "#1b1f21", "#596064", "#dedbd3"
# The site's colours. Weights differ too, for print and colour-blind readers.
_LINES = [("#0b6b66", 2.4), ("#b8741a", 1.5), ("#80868a", 0.9)]
_STYLE: dict[Any, Any] = {
    "text.color": _INK,
    "text.parse_math": False,  # a file's name may hold dollar signs
    "axes.labelcolor": _MUTED,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "font.size": 10,
}


def save_plot(upsets: Upsets, verdict: str, source: str, path: Path) -> None:
    with rc_context(_STYLE):
        figure = Figure(figsize=(10, 5.8), dpi=150)
        title = f"Upsets: {upsets.seen:,} seen, {upsets.expected:,.2f} expected"
        figure.text(0.03, 0.93, title, size=17, weight="bold")
        figure.text(0.03, 0.905, textwrap.fill(verdict, 115), size=11, color=_MUTED, va="top")
        grid = {"left": 0.06, "right": 0.97, "top": 0.73, "bottom": 0.19, "wspace": 0.16}
        raw, scaled = figure.subplots(1, 2, gridspec_kw=grid)
        _draw(raw, upsets, "Upsets seen minus expected, cumulative", scaled=False)
        _draw(scaled, upsets, "The same, scaled to one expected total", scaled=True)
        figure.legend(
            *raw.get_legend_handles_labels(),
            loc="center left",
            bbox_to_anchor=(0.02, 0.815),
            ncols=len(TARNISH),
            frameon=False,
        )
        note = (
            "An honest line stays near zero. Tarnished lines are the same forecasts pushed toward "
            f"an even chance, as a timid forecaster would.\nSource: {source}"
        )
        figure.text(0.03, 0.025, note, size=9, color=_MUTED, linespacing=1.5)
        try:
            figure.savefig(path)
        except OSError as error:
            raise InputError(f"--plot: {path}: {error.strerror}.") from None


def _draw(axes: Axes, upsets: Upsets, title: str, scaled: bool) -> None:
    axes.axhline(0, color=_MUTED, linewidth=0.8)
    curves = upsets.cumulative_errors(scaled).items()
    for (name, (chance, error)), (colour, width) in zip(curves, _LINES, strict=True):
        label = name.capitalize()
        axes.step(
            chance, error, where="post", color=colour, lw=width, label=label, zorder=2 + width
        )
    axes.set_title(title, loc="left", size=11, weight="bold")
    axes.set(xlabel="Predicted loser’s probability", xlim=(0, 0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=_RULE, linewidth=0.8)
    axes.spines[:].set_visible(False)
