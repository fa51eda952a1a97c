"""The names of organizers and volunteers."""

from app.errors import InputError

LONGEST_NAME = 60


def clean_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"Enter a name of up to {LONGEST_NAME} printable characters.")
    return name
