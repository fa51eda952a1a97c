"""How much one address may say before a person must look.

Plausible fakes pass any outlier test, so what bounds them is their number.
"""

from collections import defaultdict
from collections.abc import Sequence

from app.reports.sender import OPEN_CHANNELS
from app.reports.store import StoredReport

ALLOWANCE = 15  # enough for a household, or neighbours behind one carrier's address
FLOOD = 3 * ALLOWANCE  # from here on, even an address's first reports are suspect


def beyond_allowance(reports: Sequence[StoredReport]) -> dict[int, bool]:
    """Whether to hold each report that has an address, by id. Reports come in order of arrival."""
    by_source: dict[str, list[int]] = defaultdict(list)
    for stored in reports:
        if stored.source and stored.channel in OPEN_CHANNELS:
            by_source[stored.source].append(stored.id)
    return {
        report_id: len(ids) >= FLOOD or rank >= ALLOWANCE
        for ids in by_source.values()
        for rank, report_id in enumerate(ids)
    }
