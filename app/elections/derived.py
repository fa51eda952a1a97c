"""Remembering what is worked out from an election, for as long as that version is in use."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from app.elections.election import Election

P = ParamSpec("P")
T = TypeVar("T")


def per_election(
    work: Callable[Concatenate[Election, P], T],
) -> Callable[Concatenate[Election, P], T]:
    """A result that refers to its election would keep it alive, so it must not."""
    results: WeakKeyDictionary[Election, dict[object, T]] = WeakKeyDictionary()

    @wraps(work)
    def remembered(election: Election, /, *arguments: P.args, **named: P.kwargs) -> T:
        known, key = results.setdefault(election, {}), (arguments, *named.items())
        if key not in known:
            known[key] = work(election, *arguments, **named)
        return known[key]

    return remembered
