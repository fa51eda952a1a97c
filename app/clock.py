"""Time, as an argument."""

import datetime as dt
from collections.abc import Callable

from pydantic import AwareDatetime, BaseModel

Clock = Callable[[], dt.datetime]


def system_clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Pace(BaseModel, frozen=True):
    """A replayed election's own clock: from `start` it runs `speed` times as fast, until `end`."""

    began_at: AwareDatetime  # by the real clock
    start: AwareDatetime
    end: AwareDatetime
    speed: float

    def at(self, now: dt.datetime) -> dt.datetime:
        elapsed = max(now - self.began_at, dt.timedelta())
        return self.start + min(elapsed, (self.end - self.start) / self.speed) * self.speed
