"""Comparisons that may set today's in-person voters against all of a past election's ballots."""

import numpy as np

from app.elections.election import Election
from app.estimates.comparisons import Comparisons
from app.estimates.figures import known_total
from app.files.layout import Role
from app.files.tally import Tally

REMEDY = (
    "If people here vote early or by mail, turnout will look lower than it is. Add today’s early "
    "and mail ballots as mail ballots returned, use past results that are split by voting method, "
    "or drop the comparison in the settings."
)


def unsplit_comparisons(election: Election) -> list[str]:
    """The labels of those that the dashboard shows."""
    if _knows_mail(election):
        return []
    compared = (one["election"] for one in Comparisons(election).citywide(None))
    history = election.history
    return [one for one in compared if one not in history or np.isnan(history[one].mail).all()]


def unsplit_problem(*subjects: str) -> str:
    verb = "does" if len(subjects) == 1 else "do"
    return (
        f"{' and '.join(subjects)} {verb} not say how many voted early or by mail, "
        "and today has no mail counts."
    )


def unsplit_warning(election: Election, counted: Tally) -> str:
    """For a past election's file, before it is saved. Blank if there is nothing to warn of."""
    if Role.IN_PERSON in counted.counts or _knows_mail(election):
        return ""
    return f"{unsplit_problem('This file')} {REMEDY}"


def _knows_mail(election: Election) -> bool:
    mail = election.mail
    return known_total(mail.returned) is not None or bool(known_total(mail.sent))
