"""The token in a voter's private link: a report's id, signed and hidden.

Hidden, because ids count up: an old one would tell a sender that the report was already there.
"""

import hmac
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

_ID_BYTES, _SIGNATURE_BYTES = 8, 16
_TOKEN = re.compile(r"[A-Za-z0-9_-]{32}")


def _mask(key: bytes, signature: bytes) -> int:
    return int.from_bytes(hmac.digest(key, b"report mask " + signature, "sha256")[:_ID_BYTES])


def token_for(key: bytes, report_id: int) -> str:
    signature = hmac.digest(key, b"report %d" % report_id, "sha256")[:_SIGNATURE_BYTES]
    hidden = (report_id ^ _mask(key, signature)).to_bytes(_ID_BYTES)
    return urlsafe_b64encode(hidden + signature).decode()


def report_id_in(key: bytes, token: str) -> int | None:
    if not _TOKEN.fullmatch(token):
        return None
    raw = urlsafe_b64decode(token)
    report_id = int.from_bytes(raw[:_ID_BYTES]) ^ _mask(key, raw[_ID_BYTES:])
    return report_id if hmac.compare_digest(token_for(key, report_id), token) else None
