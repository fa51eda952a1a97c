"""Making, hashing and checking passwords."""

import secrets
import threading

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.errors import InputError

SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 200

# OWASP's recommended Argon2id setting. The library's own takes 64 MB a hash.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# A crowd at the sign-in page must leave the other cores to readers.
_ONE_AT_A_TIME = threading.Lock()


def random_password() -> str:
    """79 random bits, easy to type on a phone."""
    letters = "abcdefghjkmnpqrstuvwxyz23456789"
    return "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(4))


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(
            f"Choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters."
        )
    return _HASHER.hash(password)


def password_matches(password_hash: str | None, password: str) -> bool:
    """With no hash it takes as long to say no, so that timing gives no name away."""
    with _ONE_AT_A_TIME:
        if password_hash is None:
            _HASHER.hash(password)
            return False
        try:
            return _HASHER.verify(password_hash, password)
        except VerificationError:
            return False
