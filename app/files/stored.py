"""Set-up's changes to the database. Each is one transaction, logged with who made it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import Connection

from app.db import Database
from app.elections import store
from app.elections.election import Election, Mail, Precinct, Results
from app.elections.parts import parts_of
from app.elections.setup import Setup
from app.elections.store import Listing, Visibility
from app.errors import InputError
from app.estimates.expected import expected_counts
from app.estimates.store import load_inspection
from app.files.export import folder_files
from app.files.folder import Folder
from app.files.readiness import Level, check_readiness
from app.files.replacement import Replacement
from app.files.succession import blank_election, next_election
from app.packing import pack, unpack
from app.reports.doubts import doubt_kinds
from app.reports.moderation import Actor, load_acts, log_act
from app.reports.store import add_file_reports, load_reports

IMPORT, SET_UP, UPDATE_MAIL = "import", "set up", "update mail"


@dataclass(frozen=True)
class Stored:
    """An election as it was loaded. It is changed outside any transaction, so no voter waits."""

    database: Database
    listing: Listing
    election: Election

    def save(self, changed: Election, actor: Actor, subject: str) -> None:
        self._save(changed, actor, SET_UP, subject)

    def save_mail(self, changed: Election, actor: Actor, file_name: str) -> None:
        """Mail counts change on the day itself, so the log keeps what would undo it."""
        before = {"precincts": list(self.election.precinct_index), "mail": vars(self.election.mail)}
        subject = f"registration and mail from {file_name}"
        self._save(changed, actor, UPDATE_MAIL, subject, unpack(pack(before)))

    def replacement(self, precincts: tuple[Precinct, ...]) -> Replacement:
        return Replacement.of(self.election, precincts, self.results())

    def save_precincts(
        self, new: Replacement, actor: Actor, file_name: str, accept_loss: bool = False
    ) -> None:
        if new.losses and not accept_loss:
            raise InputError(
                "Nothing was saved, as this file would lose what is listed. Correct the file, or "
                "accept the loss (--accept-loss on the command line)."
            )
        self._save(new.election, actor, SET_UP, f"precincts from {file_name}", results=new.results)

    def _save(
        self,
        changed: Election,
        actor: Actor,
        action: str,
        subject: str,
        before: object = None,
        results: Results | None = None,
    ) -> None:
        with self.database.write() as connection:
            log_act(connection, self.listing.id, actor, action, subject, before)
            if store.get_election(connection, changed.slug).version != self.listing.version:
                raise InputError("Someone else has just changed this election. Try again.")
            _check_reports_fit(connection, self.listing, self.election, changed)
            store.save_election(connection, changed)
            if results:
                store.save_results(connection, self.listing.id, changed, results)

    def results(self) -> Results | None:
        with self.database.read() as connection:
            return store.load_results(connection, self.listing.id, self.election)

    def save_results(self, results: Results, actor: Actor, file_name: str) -> None:
        setup = self.election.setup
        if actor.at < setup.moment(setup.closes):
            raise InputError("The polls have not closed. Is this file a past election's results?")
        if earlier := self.results():
            results = replace(results, hourly=earlier.hourly)
        with self.database.write() as connection:
            log_act(connection, self.listing.id, actor, SET_UP, f"results from {file_name}")
            store.save_results(connection, self.listing.id, self.election, results)

    def publish(self, actor: Actor, public: bool = True) -> None:
        if self.listing.visibility is Visibility.REHEARSAL:
            raise InputError("A rehearsal is never listed. Publish the real election.")
        for finding in check_readiness(self.election, actor.at) if public else ():
            if finding.level is Level.BLOCKS:
                raise InputError(f"Not ready. {finding.problem} {finding.remedy}")
        visibility = Visibility.PUBLIC if public else Visibility.DRAFT
        with self.database.write() as connection:
            log_act(connection, self.listing.id, actor, SET_UP, f"made {visibility}")
            store.revise(connection, self.listing.id, visibility=visibility)

    def files(self) -> dict[str, str]:
        with self.database.read() as connection:
            reports = [one.report for one in load_reports(connection, self.listing.id)]
            log = load_acts(connection, self.listing.id)
        return folder_files(self.election, reports, self.results(), log)


def load(database: Database, slug: str) -> Stored:
    with database.read() as connection:
        listing = store.get_election(connection, slug)
        return Stored(database, listing, store.load_election(connection, listing))


def restore_mail(connection: Connection, listing: Listing, before: dict[str, Any]) -> None:
    """Undo an update of the mail counts, given what its act kept."""
    election = store.load_election(connection, listing)
    if before["precincts"] != list(election.precinct_index):
        raise InputError("The precincts have changed since, so the old mail counts do not fit.")
    mail = Mail(**{name: np.array(counts, float) for name, counts in before["mail"].items()})
    store.save_election(connection, replace(election, mail=mail))


def create(database: Database, slug: str, setup: Setup, last: Stored | None, actor: Actor) -> None:
    """Store a new draft: blank, or following on from `last`."""
    election = blank_election(slug, setup)
    if last:
        with database.read() as connection:
            inspection = load_inspection(connection, last.listing.id)
        estimate = inspection.document if inspection else None
        election = next_election(slug, setup, last.election, last.results(), estimate)
    with database.write() as connection:
        listing = store.save_election(connection, election)
        if listing.version > 1:  # leaving by an error undoes the save
            raise InputError(f"address: there is already an election at {slug!r}.")
        origin = f" from {last.election.slug}" if last else ""
        log_act(connection, listing.id, actor, SET_UP, f"created{origin}")


def import_election(
    database: Database, folder: Folder, results: Results | None, actor: Actor, force: bool = False
) -> int:
    """Store a folder as a public election, or bring it up to date. Gives the new reports' count."""
    election = folder.election
    kinds = doubt_kinds(election, folder.reports, expected_counts(election, None))
    with database.write() as connection:
        if listing := store.find_election(connection, election.slug):
            _check_replaceable(connection, listing, election, force)
        listing = store.save_election(connection, election, Visibility.PUBLIC)
        log_act(connection, listing.id, actor, IMPORT, f"the folder {election.slug}")
        if results:
            store.save_results(connection, listing.id, election, results)
        return add_file_reports(
            connection, listing.id, election, folder.reports, "submissions.csv", kinds
        )


def _check_replaceable(
    connection: Connection, listing: Listing, new: Election, force: bool
) -> None:
    if listing.visibility is Visibility.REHEARSAL:
        raise InputError(f"{new.slug} is the address of a rehearsal. Rename the folder.")
    old = store.load_election(connection, listing)
    _check_reports_fit(connection, listing, old, new)
    if force or (old.setup == new.setup and pack(parts_of(old)) == pack(parts_of(new))):
        return
    # Acts on the election itself, rather than on reports.
    latest = next((act for act in load_acts(connection, listing.id) if not act.reports), None)
    if latest and latest.action != IMPORT:
        raise InputError(
            f"{new.slug} is already stored, and {latest.who} has changed it ({latest.subject}). "
            "Choose to replace it (--replace) to put the folder's set-up in its place. "
            "Its reports are kept."
        )


def _check_reports_fit(
    connection: Connection, listing: Listing, old: Election, new: Election
) -> None:
    """No change may strand reports that are already stored."""
    gone = old.precinct_index.keys() - new.precinct_index.keys()
    if not gone and old.setup.date == new.setup.date:
        return
    reported = {one.report.precinct for one in load_reports(connection, listing.id)}
    if reported and old.setup.date != new.setup.date:
        raise InputError(
            f"date: {old.slug} already has reports from {old.setup.date}. "
            "Start a new election for another day."
        )
    if stranded := sorted(reported & gone):
        raise InputError(
            f"The new list lacks precincts that already have reports: {', '.join(stranded[:5])}."
        )
