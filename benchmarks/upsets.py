"""How often the upset test rejects honest, padded and overconfident forecasts."""

from collections import Counter

import numpy as np
from scipy import special

from model.arrays import FloatArray
from model.upsets import Upsets, Verdict, joint_distribution, tails, tarnished, verdict

RACES, WARDS, REPLICATES = 435, 66, 1000
# What each forecaster publishes, given the true probabilities.
FORECASTERS = {
    "honest": lambda truth: truth,
    "padded": lambda truth: tarnished(truth, 0.5),
    "overconfident": lambda truth: special.betaincinv(0.5, 0.5, truth),
}


def independent_races(rng: np.random.Generator, forecaster: str) -> Verdict:
    """A legislature of mostly safe seats, in which about 24 upsets are due."""
    truth = rng.beta(0.1, 0.1, RACES)
    upsets = Upsets.of(FORECASTERS[forecaster](truth), rng.random(RACES) < truth)
    return verdict(upsets.exact_tails())


def wards_that_err_together(rng: np.random.Generator, spread: float) -> tuple[Verdict, Verdict]:
    """The joint test's verdict and the independent one's, on intervals `spread` times too wide."""

    def errors(count: int) -> FloatArray:
        return np.sqrt(0.5) * (rng.normal(size=(count, 1)) + rng.normal(size=(count, WARDS)))

    margin = rng.normal(1, 1.5, WARDS)
    replicates = margin + spread * errors(REPLICATES) > 0
    upsets = Upsets.of(replicates.mean(axis=0), margin + errors(1)[0] > 0)
    joint = tails(joint_distribution(replicates), upsets.seen)
    return verdict(joint), verdict(upsets.exact_tails())


def main(trials: int = 4000) -> None:
    rng = np.random.default_rng(0)

    def show(case: str, verdicts: list[Verdict]) -> None:
        counts = Counter(verdicts)
        print(f"{case:52}", *(f"{counts[one] / trials:14.1%}" for one in Verdict))

    print(f"{f'Verdicts in {trials:,} simulated elections':52}", *(f"{v:>14}" for v in Verdict))
    for forecaster in FORECASTERS:
        verdicts = [independent_races(rng, forecaster) for _ in range(trials)]
        show(f"{RACES} independent races, {forecaster}", verdicts)
    for name, spread in [("honest", 1), ("3 times too wide", 3), ("3 times too narrow", 1 / 3)]:
        both = [wards_that_err_together(rng, spread) for _ in range(trials)]
        show(f"{WARDS} wards, {name}, joint test", [joint for joint, _ in both])
        if spread == 1:
            show(f"{WARDS} wards, {name}, as if independent", [naive for _, naive in both])


if __name__ == "__main__":
    main()
