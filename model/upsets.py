"""The upset test, after David Steinsaltz's check of FiveThirtyEight's 2018 House forecast.

A yes/no forecast's predicted loser is the side given under one half. The losers' chances sum to
the number of upsets to expect. Too few upsets mean that the forecaster padded its uncertainty;
too many, that it was overconfident.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np
from scipy import special

from model.arrays import BoolArray, FloatArray

SIGNIFICANCE = 0.05  # shared between the two tails
# Each forecast is pushed toward one half through the distribution function of Beta(a, a).
TARNISH = {"as forecast": 1.0, "tarnished": 0.5, "extra tarnished": 0.25}


class Verdict(StrEnum):
    CONSISTENT = "consistent"
    PADDED = "padded"
    OVERCONFIDENT = "overconfident"


@dataclass(frozen=True)
class Tails:
    """The chances of this few upsets or fewer, and of this many or more."""

    few: float
    many: float

    @property
    def two_sided(self) -> float:
        """Two-sided: the smaller tail, doubled."""
        return min(2 * self.few, 2 * self.many, 1)


@dataclass(frozen=True, eq=False)
class Upsets:
    """Forecasts that had a predicted loser: one of exactly a half has none."""

    chance: FloatArray  # the predicted loser's
    happened: BoolArray

    @classmethod
    def of(cls, probability: FloatArray, outcome: BoolArray) -> Self:
        taken = ~np.isclose(probability, 0.5, rtol=0, atol=1e-12)
        yes_loses = probability < 0.5
        chance = np.where(yes_loses, probability, 1 - probability)
        return cls(chance[taken], (outcome == yes_loses)[taken])

    @property
    def expected(self) -> float:
        return float(self.chance.sum())

    @property
    def seen(self) -> int:
        return int(self.happened.sum())

    @property
    def impossible(self) -> int:
        """Upsets that were given no chance at all."""
        return int(self.happened[self.chance == 0].sum())

    def poisson_tails(self) -> Tails:
        many = special.pdtrc(self.seen - 1, self.expected) if self.seen else 1
        return Tails(float(special.pdtr(self.seen, self.expected)), float(many))

    def exact_tails(self) -> Tails:
        """Exact if the races are independent."""
        return tails(poisson_binomial(self.chance), self.seen)

    def cumulative_errors(self, scaled: bool = False) -> dict[str, tuple[FloatArray, FloatArray]]:
        """For each TARNISH: chances from 0 to a half, and seen minus expected upsets up to each.

        Tarnishing adds expected upsets. `scaled` shrinks each curve to the forecast's own total.
        """
        curves = {}
        for name, shape in TARNISH.items():
            chance = tarnished(self.chance, shape)
            steps, step = np.unique(chance, return_inverse=True)
            error = np.cumsum(np.bincount(step, self.happened - chance))
            scale = self.expected / chance.sum() if scaled and self.expected else 1
            curves[name] = np.r_[0, steps, 0.5], scale * np.r_[0, error, np.sum(error[-1:])]
        return curves

    def errors_up_to(self, edge: float, scaled: bool = False) -> list[float]:
        """Each curve's height at one chance."""
        curves = self.cumulative_errors(scaled).values()
        return [float(error[chance <= edge + 1e-12][-1]) for chance, error in curves]


def tarnished(probability: FloatArray, shape: float) -> FloatArray:
    return special.betainc(shape, shape, probability)


def verdict(tails: Tails) -> Verdict:
    if tails.two_sided > SIGNIFICANCE:
        return Verdict.CONSISTENT
    return Verdict.PADDED if tails.few < tails.many else Verdict.OVERCONFIDENT


def tails(distribution: FloatArray, seen: int) -> Tails:
    """From the chances of 0, 1, 2, ... upsets; good to twelve decimal places."""
    few, many = np.clip([distribution[: seen + 1].sum(), distribution[seen:].sum()], 0, 1).round(12)
    return Tails(float(few), float(many))


def poisson_binomial(chance: FloatArray) -> FloatArray:
    """The distribution of a count of independent events: the product of all (1 - p + p z)."""
    factors = np.column_stack([1 - chance, chance]) if len(chance) else np.ones((1, 1))
    while len(factors) > 1:
        if len(factors) % 2:
            factors = np.vstack([factors, np.eye(1, factors.shape[1])])
        terms = 2 * factors.shape[1] - 1
        spectra = np.fft.rfft(factors, terms)
        factors = np.fft.irfft(spectra[::2] * spectra[1::2], terms)
    return factors[0, : len(chance) + 1]


def joint_distribution(replicates: BoolArray) -> FloatArray:
    """The distribution of the count of upsets when races err together.

    Each row of `replicates` is one joint draw of every race; its column means are the forecasts.
    """
    probability = replicates.mean(axis=0)
    upset = (replicates == (probability < 0.5)) & (probability != 0.5)
    return np.bincount(upset.sum(axis=1)) / len(replicates)
