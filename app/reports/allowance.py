"""How many reports one address may send before a person must look."""

from collections import defaultdict
from collections.abc import Iterable

from app.reports.sender import OPEN_CHANNELS
from app.reports.store import StoredReport

ALLOWANCE = 25  # enough for a poll worker, or neighbours behind one carrier's address
SWAMPING = 3 * ALLOWANCE  # from here on, even an address's first reports wait


def by_address(reports: Iterable[StoredReport]) -> dict[str, list[StoredReport]]:
    """Volunteers' links and files have no address, and so no allowance."""
    sent = defaultdict(list)
    for stored in reports:
        if stored.source and stored.channel in OPEN_CHANNELS:
            sent[stored.source].append(stored)
    return sent


def within_allowance(sent: list[StoredReport]) -> list[StoredReport]:
    """Of one address's reports, in order of arrival."""
    return sent[:ALLOWANCE] if len(sent) < SWAMPING else []
