"""When people come to vote."""

import numpy as np

from model.arrays import FloatArray
from model.inputs import Place


def arrival_shares(
    rng: np.random.Generator, place: Place, hours: FloatArray, traits: FloatArray
) -> FloatArray:
    """The chance that a precinct's voter (rows) comes between each two `hours` (columns)."""
    through = ((hours[:-1] + hours[1:]) / 2 - place.opens) / (place.closes - place.opens)
    morning, evening = _bump(through, 0.03, 0.14), _bump(through, 0.88, 0.14)
    if place.past_days:
        usual, novelty = _own_rates(place, hours), 0.4
    else:
        usual, novelty = 1 + 0.9 * _bump(through, 0.07, 0.09) + 0.8 * _bump(through, 0.83, 0.1), 1
    passing = np.array([_bump(through, centre, 0.06) for centre in np.linspace(0, 1, 9)])
    today = novelty * (
        rng.normal(0, 0.3, 2) @ [morning, evening] + rng.normal(0, 0.08, 9) @ passing
    )

    # The first trait also makes people likelier to report, so reporters' hours are not the city's.
    early_birds = traits[:, :3] @ rng.normal([0.12, 0, 0], 0.06)
    own = rng.normal(0, 0.12, (len(traits), 2)) @ [morning, evening]
    rates: FloatArray = usual * np.exp(today + np.outer(early_birds, morning - evening / 2) + own)
    rates /= rates.sum(axis=1, keepdims=True)
    return rates


def with_quirks(
    rng: np.random.Generator, place: Place, hours: FloatArray, shares: FloatArray
) -> FloatArray:
    """Each ward and precinct leans early or late, and the last hour is busy or dead."""
    through = np.linspace(0, 1, len(hours) - 1)
    lean = rng.normal(0, 0.2, place.ward_count)[place.ward] + rng.normal(0, 0.25, len(shares))
    last_hour = rng.normal(0, 0.4) * _bump(through, 1, 0.1)
    rates: FloatArray = shares * np.exp(np.outer(lean, 1 - 2 * through) + last_hour)
    rates /= rates.sum(axis=1, keepdims=True)
    return rates


def storm_survival(rng: np.random.Generator, hours: FloatArray) -> FloatArray:
    """The share who still come between each two `hours`, when a storm breaks late in the day."""
    breaks = hours[-1] - rng.uniform(0.08, 0.22) * (hours[-1] - hours[0])
    return np.where(hours[:-1] < breaks, 1, rng.uniform(0.15, 0.4))


def _own_rates(place: Place, hours: FloatArray) -> FloatArray:
    shares = np.mean(
        [np.interp(hours, *_anchored(place, d.hour, d.share)) for d in place.past_days], 0
    )
    rates: FloatArray = np.maximum(np.diff(shares), 1e-5)
    return rates


def _anchored(place: Place, hour: FloatArray, share: FloatArray) -> tuple[FloatArray, FloatArray]:
    inside = (hour > place.opens) & (hour < place.closes)
    return np.r_[place.opens, hour[inside], place.closes], np.r_[0, share[inside], 1]


def _bump(x: FloatArray, centre: float, width: float) -> FloatArray:
    return np.exp(-0.5 * ((x - centre) / width) ** 2)
