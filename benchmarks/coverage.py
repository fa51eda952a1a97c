"""How often the intervals hold on simulated days of 25 to 2,000 reports."""

from collections import defaultdict

import numpy as np

from benchmarks.scoring import SCORE_HEADINGS, heading, mean_scores, row, score
from model import standard
from model.simulate import SCENARIOS, simulate_city, simulate_day

CITIES = 40
REPORTS = (25, 75, 225, 700, 2000)
TARGETS = {"usual": "92 to 98", "tame": "92 to 98"}


def main() -> None:
    scored = defaultdict(list)
    for city in range(CITIES):
        place = simulate_city(np.random.default_rng(city)).place
        refit = standard.prepare(place)
        for number, (name, scenario) in enumerate(SCENARIOS.items()):
            for reports in REPORTS:
                rng = np.random.default_rng([city, number, reports])
                day = simulate_day(rng, place, reports, scenario)
                counts = refit(day.reports, place.closes).so_far
                scored[name].append(score(counts, place, day.final))
                if name == "usual" and len(sent := day.sent_by(15)) >= 10:
                    fit = refit(sent, 15)
                    scored["usual, so far at 15:00"].append(
                        score(fit.so_far, place, day.count_by(15))
                    )
                    scored["usual, forecast at 15:00"].append(score(fit.at_close, place, day.final))

    heading(["Simulated days", *SCORE_HEADINGS, "Target at 95%"])
    for name in SCENARIOS:
        row([name, *mean_scores(scored[name]), TARGETS.get(name, "85 or more")])
    for name in [name for name in scored if name not in SCENARIOS]:
        row([name, *mean_scores(scored[name]), ""])
    for column, reports in enumerate(REPORTS):
        days = scored["usual"][column :: len(REPORTS)]
        row([f"usual, {reports:,} reports", *mean_scores(days), ""])


if __name__ == "__main__":
    main()
