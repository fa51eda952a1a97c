"""How far fakes move May 2019's total, and how often honest neighbours are held."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from app.estimates.fit import Estimator, arrived_by
from app.estimates.screen import Screen, Screened
from app.files.folder import read_folder
from app.reports.report import Report
from app.reports.sender import Channel
from app.reports.store import StoredReport
from tests.floods import fakes

DAY = Path(__file__).resolve().parents[2] / "shared/elections/philadelphia-2019-05"
TRIALS = 10


def screened(
    estimator: Estimator, own: Iterable[Report], shared: list[Report], addresses: int, minute: int
) -> Screened:
    """`own` come each from its own address, and `shared` from only so many."""
    sent = [(report, f"own {row}") for row, report in enumerate(own)]
    sent += [(report, f"shared {row % addresses}") for row, report in enumerate(shared)]
    stored = [
        StoredReport(row, report, Channel.API, source, None, False)
        for row, (report, source) in enumerate(sent)
    ]
    return Screen(estimator).estimate(stored, minute)


def attacks(estimator: Estimator, honest: list[Report]) -> None:
    election = estimator.election
    closes = election.setup.closes
    truth = estimator.estimate(honest, closes).document

    def moved(document: dict) -> float:
        return document["total"]["so_far"]["estimate"] / truth["total"]["so_far"]["estimate"] - 1

    def row(case: str, count: int, addresses: int, factors: list[float], **aim: int) -> None:
        """The worst of the factors, both with the screen and without."""
        unscreened, published, alerts = [], [], 0
        for seed, factor in enumerate(factors):
            made = fakes(election, honest, truth, count, factor, seed=seed, **aim)
            unscreened.append(moved(estimator.estimate(honest + made, closes).document))
            result = screened(estimator, honest, made, addresses, closes)
            published.append(moved(result.estimate.document))
            alerts += result.flood is not None
        worst = (f"{max(shifts, key=abs):+.1%}" for shifts in (unscreened, published))
        print("", case, *worst, f"{alerts} of {len(factors)}", "", sep=" | ", flush=True)

    print("| Fakes in the 20 quietest wards | If all counted | Published | Alerts |")
    print("|---|---|---|---|")
    any_size = [0.67, 0.8, 0.9, 1.1, 1.15, 1.25, 1.5, 2]
    row("200 from one address, 50% too high", 200, 1, [1.5])
    row("200 from 20 addresses, 50% too high", 200, 20, [1.5] * 3)
    row("The first 40 of those, two from each", 40, 20, [1.5] * 3)
    for count in (2, 5, 25):
        case = f"{count} from one address, last half hour, worst size"
        row(case, count, 1, any_size, last_minutes=30)
    row("200 from 20 addresses, last half hour, worst size", 200, 20, any_size, last_minutes=30)
    row("200 from 200 addresses, 50% too high", 200, 200, [1.5])


def neighbours(estimator: Estimator, honest: list[Report]) -> None:
    rng = np.random.default_rng(0)
    print("\n| Real reports, drawn at random | 09:00 | 13:00 | 20:00 |\n|---|---|---|---|")
    for addresses, each in ((1, 20), (8, 10)):
        counted = []
        for minute in (9 * 60, 13 * 60, 20 * 60):
            sent, held = arrived_by(estimator.election, honest, minute), 0
            for _ in range(TRIALS):
                mixed, cut = [sent[row] for row in rng.permutation(len(sent))], addresses * each
                flood = screened(estimator, mixed[cut:], mixed[:cut], addresses, minute).flood
                held += flood["reports"] if flood else 0
            counted.append(f"{1 - held / (TRIALS * addresses * each):.0%} counted")
        print("", f"{each} each from {addresses} shared", *counted, "", sep=" | ", flush=True)


def main() -> None:
    if not DAY.is_dir():
        print("Skipped: the real election days are not beside this checkout.", file=sys.stderr)
        return
    day = read_folder(DAY)
    estimator, honest = Estimator(day.election), list(day.reports)
    attacks(estimator, honest)
    neighbours(estimator, honest)


if __name__ == "__main__":
    main()
