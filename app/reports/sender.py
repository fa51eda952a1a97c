"""Who sent a report, known no better than it must be."""

import hmac
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address

from app.reports.report import Typed

Address = IPv4Address | IPv6Address


class Channel(StrEnum):
    FORM = "form"
    API = "api"
    VOLUNTEER = "volunteer"
    FILE = "file"


# Anyone can use these, so their sources are hashed addresses, with an allowance.
OPEN_CHANNELS = (Channel.FORM, Channel.API)


@dataclass(frozen=True, slots=True)
class Sender:
    channel: Channel
    source: str  # a hashed address, or the name of a volunteer's link or of a file
    retry_key: str | None = None


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def hashed_address(key: bytes, address: Address) -> str:
    """One IPv6 subscriber has a whole /64 to move around in, so that is one address."""
    return hmac.new(key, address.packed[:8], sha256).hexdigest()[:16]


def retry_key(idempotency_key: str, typed: Typed) -> str | None:
    """Bound to what was sent, so that two people who choose one key both get counted."""
    fields = (typed.ward, typed.precinct, typed.time, typed.number)
    return digest(idempotency_key, *fields) if idempotency_key else None
