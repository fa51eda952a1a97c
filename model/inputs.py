"""What an estimator is given. Times are hours since the election day's local midnight."""

from dataclasses import dataclass

from model.arrays import BoolArray, FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class PastElections:
    """Turnout by precinct (rows) and past election (columns, oldest first); NaN where unknown."""

    year: FloatArray  # with the month as a fraction, where known
    kind: tuple[str, ...]  # "primary", "general", ..., or "" where unknown
    turnout: FloatArray
    mail: FloatArray  # the part of turnout not cast in person on the day


@dataclass(frozen=True, eq=False)
class PastDay:
    """The share of an earlier day's in-person vote that was cast by each time."""

    hour: FloatArray
    share: FloatArray


@dataclass(frozen=True, eq=False)
class Place:
    """Everything known before the polls open. Arrays have a row per precinct, NaN if unknown."""

    ward: IntArray  # 0 .. ward_count - 1, each one used
    position: FloatArray | None  # kilometres east and north; None without a map
    past: PastElections
    registered: FloatArray
    mail_sent: FloatArray
    mail_returned: FloatArray
    year: float
    kind: str
    opens: float
    closes: float  # above 24 when polls close after midnight
    past_days: tuple[PastDay, ...] = ()

    @property
    def precinct_count(self) -> int:
        return len(self.ward)

    @property
    def ward_count(self) -> int:
        return int(self.ward.max()) + 1


@dataclass(frozen=True, eq=False)
class Reports:
    """Distinct reports: `number` people had voted in `precinct` by `hour`, within polling hours."""

    precinct: IntArray
    hour: FloatArray
    number: FloatArray
    vouched: BoolArray  # an organizer has overruled the outlier model

    def __len__(self) -> int:
        return len(self.precinct)
