"""Twenty reports from where the estimator asks, against sixty more from the usual crowd."""

import numpy as np

from benchmarks.scoring import heading, row
from model import standard
from model.fit import Band
from model.inputs import Reports
from model.simulate import SCENARIOS, simulate_city, simulate_day

DAYS, HOUR, GUIDED, CROWD = 40, 15.0, 20, 60


def joined(*parts: Reports) -> Reports:
    return Reports(
        *(np.concatenate(c) for c in zip(*(vars(p).values() for p in parts), strict=True))
    )


def trial(seed: int, so_far: int) -> list[float]:
    """The city's interval and its error, in percent: at first, guided, and with the crowd."""
    rng = np.random.default_rng(seed)
    place = simulate_city(rng).place
    refit, polls = standard.prepare(place), simulate_day(rng, place, 0, SCENARIOS["usual"]).polls
    crowd = polls.crowd(rng, so_far + CROWD, by=HOUR)
    early = rng.permutation(len(crowd)) < so_far
    first = Reports(*(column[early] for column in vars(crowd).values()))
    fit = refit(first, HOUR)
    asked = polls.ask(rng, np.array([precinct for precinct, _ in fit.ask_next[:GUIDED]]), HOUR)

    truth = polls.count_by(HOUR).sum()
    bands: list[Band] = [
        one.so_far.city for one in (fit, refit(joined(first, asked), HOUR), refit(crowd, HOUR))
    ]
    widths = [100 * (band.high - band.low)[0] / truth for band in bands]
    return widths + [100 * abs(band.estimate[0] / truth - 1) for band in bands]


def main() -> None:
    cases = ("at first", f"{GUIDED} guided", f"{CROWD} from the crowd")
    columns = [f"{measure}, {case}" for measure in ("Width", "Error") for case in cases]
    heading(["Reports by 15:00", *columns, "Days on which guided is narrower"])
    for so_far in (50, 200, 600):
        days = np.array([trial(seed, so_far) for seed in range(DAYS)])
        wins = f"{np.sum(days[:, 1] <= days[:, 2])} of {DAYS}"
        row([str(so_far), *(f"{mean:.1f}%" for mean in days.mean(axis=0)), wins])
    print("\nTarget: guided reports narrow the interval at least as much as the crowd's.")


if __name__ == "__main__":
    main()
