"""Today's log turnout by precinct, predicted from past elections.

Each precinct's log share is a Gaussian process over elections. Its kernel is a weighted sum of a
few ways in which two elections can be alike, and the weights maximize the marginal likelihood.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import BoolArray, FloatArray
from model.inputs import Place

MOST_ELECTIONS = 40
# The kernel's weights before any history is seen, in the order of `_likenesses`.
_PRECINCT_WEIGHTS = np.array([0.1, 0.02, 0.004, 0.006, 0.003, 0.002, 0.004, 0.004, 0.005])
_CITY_WEIGHTS = np.array([4.0, 0.02, 0.01, 0.1, 0.15, 0.05, 0.05, 0.001])
_MEMORY_YEARS = 2.5
_FREAK_SDS = 5.0
_USUAL_CALMING = 0.3


@dataclass(frozen=True, eq=False)
class Prediction:
    log_count: FloatArray  # by precinct, at the past's average level; NaN with no history
    gap_variance: FloatArray  # the extra error of a precinct that misses some elections
    variance: float  # the error of one that misses none
    # Each election's error when predicted from those before it, scaled to today's horizon and size.
    errors: FloatArray  # (precincts, elections)
    relevance: FloatArray  # a weight per election, adding up to 1
    city_log_count: float
    city_log_sd: float
    elasticity: FloatArray  # how each log share grows with the city's log count
    calming: float  # errors shrink with this power of the city's count


def predict(place: Place) -> Prediction | None:
    """None if there is no usable past election."""
    usable = np.flatnonzero((place.past.turnout > 0).any(axis=0))[-MOST_ELECTIONS:]
    if not len(usable):
        return None
    turnout = place.past.turnout[:, usable]
    year = np.append(place.past.year[usable], place.year)
    kind = np.array([*(place.past.kind[election] for election in usable), place.kind])

    # A zero is nearly always a precinct that did not exist yet, or voted with its neighbour.
    known = turnout > 0
    logs = np.log(turnout, where=known, out=np.zeros_like(turnout))
    size, level = _size_and_level(logs, known)
    shares = np.where(known, logs - level, size[:, None])
    centre = size[known.any(axis=1)].mean()
    shares -= centre

    likenesses = _likenesses(year, kind, level)
    totals = np.log(np.exp(shares + centre + level).sum(axis=0))
    city_log_count, city_log_sd = _predict_city(likenesses, totals)
    # A big election also draws a different electorate from a small one.
    bigness = np.append(totals, city_log_count) - totals.mean()
    by_bigness = likenesses[1] * bigness[:, None]
    likenesses = np.vstack([likenesses, [by_bigness * bigness]])
    weights = _fit_weights(likenesses, shares[known.any(axis=1)], _PRECINCT_WEIGHTS, worth=0.25)
    kernel = np.tensordot(weights, likenesses, 1)
    known &= ~_freaks(shares, kernel[:-1, :-1])
    shares, gap_variance = _fill_gaps(shares, known, kernel)

    root = np.linalg.cholesky(kernel)
    innovations = shares @ np.linalg.inv(root[:-1, :-1]).T
    calming = _calming(innovations, bigness[:-1])
    errors = innovations * root[-1, -1] * np.exp(calming * (bigness[:-1] - bigness[-1]))
    errors[~known.any(axis=1)] = 0
    relevance = np.exp((year[:-1] - year[:-1].max()) / _MEMORY_YEARS)
    return Prediction(
        np.where(known.any(axis=1), innovations @ root[-1, :-1] + centre, np.nan),
        gap_variance,
        float(root[-1, -1] ** 2),
        errors - errors.mean(axis=0),
        relevance / relevance.sum(),
        city_log_count,
        city_log_sd,
        weights[-1] * shares @ np.linalg.solve(kernel[:-1, :-1], by_bigness[:-1, -1]),
        calming,
    )


def _calming(innovations: FloatArray, bigness: FloatArray) -> float:
    """A full turnout has less room to vary: a ridge regression of log spread on log count."""
    spread, bigness = np.log(innovations[:, 1:].std(axis=0).clip(0.1)), bigness[1:]
    if not len(bigness):
        return _USUAL_CALMING
    bigness = bigness - bigness.mean()
    fitted = (_USUAL_CALMING - bigness @ spread) / (1 + bigness @ bigness)
    return float(np.clip(fitted, 0, 0.6))


def _size_and_level(logs: FloatArray, known: BoolArray) -> tuple[FloatArray, FloatArray]:
    """Least squares for log turnout = precinct's size + election's level, despite gaps."""
    level = np.zeros(logs.shape[1])
    for _ in range(1 if known.all() else 10):
        size = ((logs - level) * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        level = ((logs - size[:, None]) * known).sum(axis=0) / known.sum(axis=0)
    return size, level


def _likenesses(year: FloatArray, kind: np.ndarray, level: FloatArray) -> FloatArray:
    """Kernels between the past elections and, last, today's."""
    apart = np.abs(year[:, None] - year)
    same_kind = kind[:, None] == kind
    lasting = np.exp(-apart / 16)

    def same_place_in_cycle(years: int) -> FloatArray:
        in_step: FloatArray = np.exp(-4 * (years * np.sin(np.pi * apart / years)) ** 2)
        return in_step

    return np.array(
        [
            np.ones_like(apart),
            lasting,
            np.exp(-apart / 3),
            same_kind * lasting,
            same_kind * lasting * same_place_in_cycle(4),
            same_kind * lasting * same_place_in_cycle(2),
            np.eye(len(year)),
            np.diag(np.exp(-np.append(level, 0.0))),  # thin elections are noisier
        ]
    )


def _fit_weights(
    likenesses: FloatArray, series: FloatArray, usual: FloatArray, worth: float
) -> FloatArray:
    """Multiplicative updates of the weights, whose `usual` values are `worth` so many elections."""
    past = likenesses[:, :-1, :-1]
    scatter = series.T @ series / len(series)
    weights = usual
    for _ in range(40):
        precision = np.linalg.inv(np.tensordot(weights, past, 1))
        seen = np.tensordot(past, precision @ scatter @ precision)
        expected = np.tensordot(past, precision)
        seen += worth * usual / weights**2
        expected += worth / weights
        weights = weights * np.sqrt(seen / expected)
    return weights


def _freaks(shares: FloatArray, kernel: FloatArray) -> BoolArray:
    """Each precinct's worst count, if its other elections contradict it: a clerical error."""
    precision = np.linalg.inv(kernel)
    surprise = np.abs(shares @ precision) / np.sqrt(np.diag(precision))
    usual = np.maximum(1.5 * np.median(surprise, axis=1, keepdims=True), 1)
    worst = surprise == surprise.max(axis=1, keepdims=True)
    freaks: BoolArray = worst & (surprise > _FREAK_SDS * usual)
    freaks[:, -1] = False  # the latest may be a precinct's new lines
    return freaks


def _fill_gaps(
    shares: FloatArray, known: BoolArray, kernel: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Conditional means for the gaps, and the variance that they add to today's prediction."""
    past, to_today = kernel[:-1, :-1], kernel[:-1, -1]
    filled, extra = shares.copy(), np.zeros(len(shares))
    gappy = np.flatnonzero(~known.all(axis=1))
    for rows in np.array_split(gappy, len(gappy) // 1000 + 1):
        seen = known[rows]
        systems = np.where(seen[:, :, None] & seen[:, None, :], past, np.eye(len(past)))
        solved = np.linalg.solve(systems, np.stack([shares[rows] * seen, to_today * seen], axis=2))
        filled[rows] = solved[:, :, 0] @ past
        extra[rows] = to_today @ np.linalg.solve(past, to_today) - solved[:, :, 1] @ to_today
    return filled, np.maximum(extra, 0)


def _predict_city(likenesses: FloatArray, totals: FloatArray) -> tuple[float, float]:
    """The same regression for the city's log total, whose swings are far larger."""
    swings = totals - totals.mean()
    weights = _fit_weights(likenesses, swings[None], _CITY_WEIGHTS, worth=2.0)
    kernel = np.tensordot(weights, likenesses, 1)
    gain = np.linalg.solve(kernel[:-1, :-1], kernel[:-1, -1])
    variance = kernel[-1, -1] - gain @ kernel[:-1, -1]
    return float(totals.mean() + gain @ swings), float(np.sqrt(variance))
