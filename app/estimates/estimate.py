"""A fitted election: the document, and what scoring and moderation need beyond it."""

from dataclasses import dataclass

from app.estimates.document import Document
from model.arrays import FloatArray
from model.fit import Fit, ReportChecks


@dataclass(frozen=True, eq=False)
class Race:
    """Each ward against one past election."""

    election: str
    in_person_needed: FloatArray  # per ward; NaN where the past count is unknown
    chance: FloatArray  # per ward, of ending above it


@dataclass(frozen=True, eq=False)
class Estimate:
    document: Document
    fit: Fit | None  # None until there are enough reports
    races: tuple[Race, ...] = ()  # empty without an at_close
    checks: ReportChecks | None = None  # per report given; if set aside, as if it were counted
