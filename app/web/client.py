"""A client's address and scheme, as far as trusted proxies vouch for them."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from fastapi import Request
from starlette.types import Scope

from app.reports.sender import Address
from app.settings import Settings
from app.web.site import site_of

# Everyone whose address cannot be read shares this one, and so one allowance.
_UNKNOWN = IPv4Address(0)
_MOST_PROXIES = 20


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


def _peer(scope: Scope) -> str:
    return scope["client"][0] if scope.get("client") else ""


def _is_proxy(address: Address, settings: Settings) -> bool:
    return any(address in network for network in settings.trusted_proxies)


def client_address(request: Request) -> Address:
    """The rightmost address, in X-Forwarded-For and then the peer, that is not a trusted proxy."""
    scope, settings = request.scope, site_of(request).settings
    lines = [line for name, line in scope["headers"] if name == b"x-forwarded-for"]
    hops = b",".join([*lines, _peer(scope).encode()]).decode("latin-1").rsplit(",", _MOST_PROXIES)
    for hop in reversed(hops):
        address = _parsed(hop)
        if not _is_proxy(address, settings):
            break
    return address


def came_by_https(scope: Scope, settings: Settings) -> bool:
    forwarded = (b"x-forwarded-proto", b"https") in scope["headers"]
    return forwarded and _is_proxy(_parsed(_peer(scope)), settings)
