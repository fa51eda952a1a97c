"""Acts on the election itself: pausing publication, the notice, and polling hours."""

from typing import Any

from sqlalchemy import Connection, select

from app.elections.setup import DAY_MINUTES, Setup, clock_time
from app.elections.store import Listing, get_election, revise
from app.errors import InputError
from app.reports.moderation import Act, Actor, log_act
from app.reports.spelling import read_time
from app.tables import acts, elections

LONGEST_NOTICE = 300
LONGEST_EXTENSION_HOURS = 6


def set_paused(connection: Connection, listing: Listing, paused: bool, actor: Actor) -> int:
    action = "pause" if paused else "resume"
    return _act(connection, listing, actor, action, "publication", "paused", paused)


def post_notice(connection: Connection, listing: Listing, text: str, actor: Actor) -> int:
    """A blank notice takes the last one down."""
    notice = " ".join(text.replace("\0", " ").split())
    if len(notice) > LONGEST_NOTICE:
        raise InputError(f"A notice can have up to {LONGEST_NOTICE} characters.")
    action, subject = ("post", f"the notice “{notice}”") if notice else ("remove", "the notice")
    return _act(connection, listing, actor, action, subject, "notice", notice)


def extend_hours(connection: Connection, listing: Listing, text: str, actor: Actor) -> int:
    closes, minute = listing.setup.closes, read_time(text[:20])
    if minute is None or not 0 < (minute - closes) % DAY_MINUTES <= LONGEST_EXTENSION_HOURS * 60:
        raise InputError(
            f"Enter a closing time after {clock_time(closes)}, "
            f"by up to {LONGEST_EXTENSION_HOURS} hours."
        )
    if closes + (minute - closes) % DAY_MINUTES >= listing.setup.opens + DAY_MINUTES:
        raise InputError("Polls cannot stay open for 24 hours or more.")
    subject = f"polling hours to {clock_time(minute)}"
    return _act(connection, listing, actor, "extend", subject, "polls_close", clock_time(minute))


def _act(
    connection: Connection,
    listing: Listing,
    actor: Actor,
    action: str,
    subject: str,
    name: str,
    value: object,
) -> int:
    revise(connection, listing.id)  # locks the election, so that what is read next stays true
    listing = get_election(connection, listing.slug)
    now = {
        "paused": listing.paused,
        "notice": listing.notice,
        "polls_close": clock_time(listing.setup.closes),
    }
    if now[name] == value:
        raise InputError("Nothing would change.")
    set_controls(connection, listing, {name: value})
    return log_act(connection, listing.id, actor, action, subject, {name: now[name]})


def set_controls(connection: Connection, listing: Listing, values: dict[str, Any]) -> None:
    """`listing` must have been read since the election was locked."""
    if "polls_close" in values:
        fields = listing.setup.model_dump() | values
        setup = Setup.from_fields(fields, "Polling hours").model_dump(mode="json")
        values = {"setup": setup, "version": elections.c.version + 1}
    revise(connection, listing.id, **values)


def check_not_superseded(connection: Connection, act: Act) -> None:
    """Putting back what an act replaced must not wipe out a later act on the same thing."""
    later = select(acts.c.before).where(
        acts.c.election_id == act.election_id, acts.c.id > act.id, ~acts.c.undone
    )
    befores = connection.scalars(later.where(acts.c.before.is_not(None)))
    if any(before.keys() == act.before.keys() for before in befores):
        raise InputError("That has been changed again since. Undo the later act first.")
