"""Adding a file's reports to a running election, as one act."""

from collections.abc import Sequence

from sqlalchemy import Connection

from app.elections.election import Election
from app.elections.store import revise
from app.reports.moderation import Actor, log_upload
from app.reports.report import Report, Standing
from app.reports.search import Search
from app.reports.sender import Channel
from app.reports.store import STANDING, add_file_reports
from app.tables import reports


def upload_reports(
    connection: Connection,
    election_id: int,
    election: Election,
    rows: Sequence[Report],
    name: str,
    doubts: Sequence[str | None],
    actor: Actor,
) -> tuple[int, int | None]:
    """How many rows were new, and the act's id if any were."""
    revise(connection, election_id)  # no other upload can now add rows between these two ids
    search = Search(connection, election_id)
    new = (reports.c.id > search.last_id()) & (reports.c.channel == Channel.FILE)
    add_file_reports(connection, election_id, election, rows, name, doubts)
    added = search.count(new)
    if not search.count(new & (STANDING != Standing.WITHDRAWN)):
        return added, None
    return added, log_upload(connection, election_id, new, actor, name)
