"""The geometry of the scorecard's charts and maps."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.elections.outlines import Outline
from app.estimates.document import Interval
from app.estimates.scorecard.card import Scorecard
from app.estimates.scorecard.review import Accuracy
from app.web.charts import Plot, Scale, time_scale, value_scale
from model.arrays import FloatArray, IntArray
from model.fit import Band
from model.upsets import Upsets

# Errors are shaded in seven steps, from far too low to far too high.
SHADE_EDGES = (-0.2, -0.1, -0.04, 0.04, 0.1, 0.2)
UNKNOWN_SHADE = len(SHADE_EDGES) + 1


@dataclass(frozen=True)
class Drawing:
    plot: Plot
    paths: dict[str, str]
    clipped: bool = False  # some of it lies beyond the frame


def day_drawing(card: Scorecard) -> Drawing:
    """The count so far and the forecast for closing, each as it stood through the day."""
    setup, truth = card.election.setup, card.truth
    series: dict[str, dict[int, Interval]] = {
        "so_far": {one.minute: one.total["so_far"] for one in card.timeline},
        "forecast": {one.minute: end for one in card.timeline if (end := one.total["at_close"])},
    }
    # The first forecasts' intervals would flatten the rest of the day, so they may run off the top.
    highest = max(figure["high"] for figure in series["forecast"].values())
    top = 1.04 * max(truth.city, card.final.city["high"], min(highest, 1.75 * truth.city))
    plot = Plot(time_scale(setup.opens, setup.closes), value_scale(0, top))
    paths = {"truth": plot.line([setup.opens, setup.closes], [truth.city] * 2)}
    for name, figures in series.items():
        rows = [(one["low"], one["estimate"], one["high"]) for one in figures.values()]
        low, estimate, high = np.minimum(rows, top).T.tolist()
        paths[name] = plot.line(figures, estimate)
        paths[f"{name}_band"] = plot.band(list(figures), low, high)
    return Drawing(plot, paths, clipped=highest > top)


def residual_drawing(estimate: FloatArray, errors: Band, whiskers: bool) -> Drawing:
    """Each place's error against its estimated size. The wildest sit on the edge."""
    known = np.isfinite(errors.estimate)
    size, error = estimate[known], errors.estimate[known]
    low, high = errors.low[known], errors.high[known]
    reach = 1.05 * max(np.quantile(np.abs([low, high] if whiskers else error), 0.99), 0.02)
    plot = Plot(_scale(0, 1.03 * size.max(), 1, 5), _scale(-reach, reach, 0.01, 7))
    held = (low <= 0) & (high >= 0)
    clipped = bool(np.abs(error).max() > reach)
    low, error, high = np.clip([low, error, high], -reach, reach)
    paths = {}
    for name, chosen in (("held", held), ("missed", ~held)):
        paths[name] = _dots(plot, size[chosen], error[chosen])
        spans = zip(size[chosen], low[chosen], high[chosen], strict=True) if whiskers else ()
        paths[f"{name}_whiskers"] = "".join(plot.line([x, x], ends) for x, *ends in spans)
    return Drawing(plot, paths, clipped)


def change_drawing(estimated: FloatArray, true: FloatArray) -> Drawing:
    known = np.isfinite(estimated) & np.isfinite(true)
    both = np.array([estimated[known], true[known]])
    margin = 0.04 * np.ptp(both)
    scale = _scale(both.min() - margin, both.max() + margin, 0.01)
    plot, ends = Plot(scale, scale), [scale.low, scale.high]
    return Drawing(plot, {"exact": plot.line(ends, ends), "wards": _dots(plot, *both)})


def upset_drawing(upsets: Upsets, scaled: bool) -> Drawing:
    curves = upsets.cumulative_errors(scaled)
    errors = np.concatenate([error for _, error in curves.values()])
    plot = Plot(value_scale(0, 0.5), _scale(errors.min() - 0.5, errors.max() + 0.5, 1))
    steps = {
        name: plot.line(np.repeat(chance, 2)[1:], np.repeat(error, 2)[:-1])
        for name, (chance, error) in curves.items()
    }
    return Drawing(plot, steps)


class _LogScale(Scale):
    def share(self, value: float) -> float:
        return math.log(value / self.low, self.high / self.low)


def growth_drawing(growth: Sequence[Accuracy]) -> Drawing:
    across = [one.reports for one in growth]
    series = {
        name: [getattr(one, f"{name}_error") / 100 for one in growth]
        for name in ("total", "ward", "precinct")
    }
    top = 1.08 * np.nanmax(list(series.values()))
    plot = Plot(_LogScale(0.9 * across[0], 1.2 * across[-1]), _scale(0, top, 0.01))
    lines = {name: errors for name, errors in series.items() if np.isfinite(errors).all()}
    paths = {name: plot.line(across, errors) for name, errors in lines.items()}
    dots = {f"{name}_dots": _dots(plot, across, errors) for name, errors in lines.items()}
    return Drawing(plot, paths | dots)


def _scale(low: float, high: float, unit: float, most_ticks: int = 6) -> Scale:
    """Ticks are labelled in whole units, so none may fall between two."""
    scale = value_scale(low, high, most_ticks)
    return replace(scale, ticks=[tick for tick in scale.ticks if round(tick / unit, 6) % 1 == 0])


def _dots(plot: Plot, xs: Iterable[float], ys: Iterable[float]) -> str:
    """Strokes of no length, which round caps turn into dots: far lighter than circles."""
    return "".join(f"{plot.line([x], [y])}h0" for x, y in zip(xs, ys, strict=True))


def shades(errors: FloatArray) -> IntArray:
    return np.where(np.isnan(errors), UNKNOWN_SHADE, np.digitize(errors, SHADE_EDGES))


def shaded_paths(
    outlines: Mapping[str, Outline], names: Sequence[str], errors: FloatArray
) -> list[str]:
    """A path for each shade."""
    paths: list[list[str]] = [[] for _ in range(UNKNOWN_SHADE + 1)]
    for name, shade in zip(names, shades(errors), strict=True):
        if name in outlines:
            paths[shade].append(outlines[name].path)
    return ["".join(parts) for parts in paths]
