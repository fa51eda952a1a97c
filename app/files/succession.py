"""Starting an election: blank, or from the last one."""

import re
from dataclasses import replace

import numpy as np

from app.elections.election import Election, Mail, PastTurnout, Results
from app.elections.setup import Setup
from app.errors import InputError
from app.estimates.document import Document
from app.estimates.expected import expected_counts
from app.files.official import usual_comparisons, with_past
from app.text import folded


def slug_for(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", folded(name)))[:80]


def lasting_settings(setup: Setup) -> dict[str, object]:
    """The settings that belong to the place rather than to one election."""
    lasting = {
        "timezone",
        "polls_open",
        "polls_close",
        "ward_label",
        "precinct_label",
        "lookup_url",
    }
    return setup.model_dump(mode="json", include=lasting)


def blank_election(slug: str, setup: Setup) -> Election:
    return Election(slug, setup, (), Mail.unknown(0))


def next_election(
    slug: str, setup: Setup, last: Election, results: Results | None, estimate: Document | None
) -> Election:
    """The last election's precincts, registration and history, plus its results and its curve."""
    if setup.date <= last.setup.date:
        raise InputError(f"date: must be after {last.setup.name}, on {last.setup.date}.")
    mail = replace(Mail.unknown(len(last.precincts)), registered=last.mail.registered)
    election = replace(last, slug=slug, setup=setup, mail=mail).with_setup(
        ballots_cast=last.setup.ballots_cast, simulated=last.setup.simulated
    )
    label = _label(last)
    if results is not None:
        by_mail = np.nan_to_num(last.mail.returned)
        election = with_past(election, label, PastTurnout(results.turnout + by_mail, by_mail))
    if curve := _day_curve(last, results, estimate):
        election = replace(election, past_days=election.past_days | {label: curve})
    return election.with_setup(compare_with=usual_comparisons(election))


def _label(election: Election) -> str:
    setup = election.setup
    plain = f"{setup.date.year} {setup.kind}"
    if setup.kind and plain not in election.history:
        return plain
    return f"{setup.date} {setup.kind}".strip()


def _day_curve(
    last: Election, results: Results | None, estimate: Document | None
) -> tuple[tuple[int, float], ...]:
    """From official hourly counts if there are any, and otherwise from the closing estimate."""
    if results and results.hourly:
        minutes = np.array(sorted(results.hourly))
        counts = np.array([*(results.hourly[minute] for minute in minutes), results.turnout])
        totals = counts[:, np.isfinite(counts).all(axis=0)].sum(axis=1)
        shares = totals[:-1] / max(totals.max(), 1)
    elif estimate and estimate["total"] and estimate["total"]["at_close"]:
        if estimate["forecast"]:
            return ()  # it stopped before closing
        expected = expected_counts(last, estimate)
        minutes, shares = expected.minutes, expected.share
    else:
        return ()
    rising = np.maximum.accumulate(shares.clip(0, 1)).round(4)
    points = tuple(zip(map(int, minutes), rising.tolist(), strict=True))
    return points if len(points) > 2 and rising[-1] > 0 else ()
