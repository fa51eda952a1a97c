"""Whether the worker is running and its fits succeed."""

import datetime as dt
from dataclasses import dataclass

from app.estimates.lease import LEASE, last_heartbeat
from app.estimates.store import FitState
from app.web.console.day import Day
from app.web.site import site_of

# A large write can keep a heartbeat waiting for longer than a lease.
_SILENT = 3 * LEASE


@dataclass(frozen=True)
class Health:
    now: dt.datetime
    seen_at: dt.datetime | None
    state: FitState

    @property
    def running(self) -> bool:
        return self.seen_at is not None and self.now - self.seen_at < _SILENT

    def ago(self, moment: dt.datetime) -> str:
        seconds = max(0, int((self.now - moment).total_seconds()))
        for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
            if seconds >= 2 * length:
                return f"{seconds // length:,} {unit} ago"
        return f"{seconds} seconds ago" if seconds > 1 else "just now"


def health_of(day: Day) -> Health:
    return Health(site_of(day.request).clock(), last_heartbeat(day.connection), day.state)
