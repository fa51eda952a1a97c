"""A client's address, as far as trusted proxies vouch for it."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from fastapi import Request

from app.reports.sender import Address
from app.web.site import site_of

# Everyone whose address cannot be read shares this one, and so one allowance.
_UNKNOWN = IPv4Address(0)


def _parsed(text: str) -> Address:
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return _UNKNOWN
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def client_address(request: Request) -> Address:
    """The rightmost address, in X-Forwarded-For and then the peer, that is not a trusted proxy."""
    trusted = site_of(request).settings.trusted_proxies
    hops = [hop for line in request.headers.getlist("x-forwarded-for") for hop in line.split(",")]
    for hop in reversed([*hops, request.client.host if request.client else ""]):
        address = _parsed(hop)
        if not any(address in network for network in trusted):
            break
    return address
