"""Philadelphia in November 2024, when voting by mail had fallen back from its 2020 peak.

It is set up from the official files, with the real days' reports rescaled to its counts.
"""

import datetime as dt
from dataclasses import replace

import numpy as np

from app.elections.election import Election, Mail
from app.elections.place import place_of
from app.files.layout import Role
from app.files.official import Purpose, open_official, past_turnout, with_past
from app.files.tally import Tally
from benchmarks.held_out import borrowed
from benchmarks.real_days import FOLDER, PHILADELPHIA, real_day
from benchmarks.scoring import SCORE_HEADINGS, heading, mean_scores, row, score
from benchmarks.typical_days import typical_without
from model import standard

DRAWS = 5


def official(election: Election, name: str, purpose: Purpose = Purpose.HISTORY) -> Tally:
    file = open_official(election, purpose, (FOLDER.parent / "official" / name).read_bytes(), name)
    return file.tally(file.suggest())


def main() -> None:
    last = real_day(PHILADELPHIA[-1]).election
    election = last.with_setup(date=dt.date(2024, 11, 5), compare_with=(), ballots_cast={})
    in_2020 = past_turnout(official(election, "philadelphia-2020-general.xlsx"))
    election = with_past(election, "2020 general", in_2020)
    votes = official(election, "philadelphia-2024-general.csv").counts
    rolls = official(election, "philadelphia-2024-general.csv", Purpose.MAIL).counts
    unknown, final = Mail.unknown(len(election.precincts)), np.nan_to_num(votes[Role.IN_PERSON])
    with_mail = replace(unknown, registered=rolls[Role.REGISTERED], returned=votes[Role.MAIL])

    heading(["November 2024", *SCORE_HEADINGS])
    for case, mail in (("Roll and mail known", with_mail), ("Neither known", unknown)):
        place = place_of(replace(election, mail=mail))
        for size, most in (("all reports", 2000), ("100 reports", 100)):
            rng, days = np.random.default_rng(0), []
            for lender in PHILADELPHIA:
                refit = standard.prepare(place, typical_without(lender))
                for _ in range(DRAWS):
                    fit = refit(borrowed(rng, lender, election, final, most), place.closes)
                    days.append(score(fit.so_far, place, final))
            row([f"{case}, {size}", *mean_scores(days)])


if __name__ == "__main__":
    main()
