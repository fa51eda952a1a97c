import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import true

from app.elections.store import save_election
from app.errors import InputError
from app.reports import moderation
from app.reports.moderation import VOTER, Actor, with_ids
from app.reports.report import Report, Standing
from app.reports.search import Search
from app.reports.selection import Filters, select_reports
from app.reports.sender import Channel, Sender
from app.reports.store import add_report, load_reports
from app.reports.upload import upload_reports
from tests.places import small_election

ELECTION = small_election()
ACTOR = Actor("Chair", "a reason", dt.datetime(2026, 11, 3, 23, tzinfo=dt.UTC))
COUNTED, VOUCHED, _, EXCLUDED, WITHDRAWN = Standing


def report(precinct, hour, number=50, sent=None):
    return Report(precinct, hour * 60, number, ELECTION.setup.moment((sent or hour) * 60))


class Desk:
    """An election with four reports, and each act in a transaction of its own."""

    def __init__(self, database, slug="test"):
        self.database = database
        with database.write() as connection:
            self.id = save_election(connection, replace(ELECTION, slug=slug)).id
            for one, sender in (
                (report("0501", 8), Sender(Channel.FORM, "a")),
                (report("0502", 9, sent=14), Sender(Channel.FORM, "b")),
                (report("0701", 10), Sender(Channel.API, "b")),
                (report("0701", 14), Sender(Channel.VOLUNTEER, "Library")),
            ):
                add_report(connection, self.id, ELECTION, one, sender)

    def do(self, act, *arguments):
        with self.database.write() as connection:
            return act(connection, self.id, *arguments)

    def decide(self, standing, *ids, actor=ACTOR):
        which = with_ids(ids) if ids else true()
        return self.do(moderation.decide, which, standing, actor, "some")

    def correct(self, report_id, corrected, actor=ACTOR):
        return self.do(moderation.correct, ELECTION, report_id, corrected, actor)

    def undo(self, act_id):
        return self.do(moderation.undo, act_id, ACTOR)

    def upload(self, *rows):
        return self.do(upload_reports, ELECTION, rows, "a.csv", [None] * len(rows), ACTOR)

    def standings(self):
        return [one.report.standing for one in self.do(load_reports)]


@pytest.fixture
def desk(database):
    return Desk(database)


def test_each_act_is_logged_with_who_and_why_and_undone_exactly(desk):
    states, acts = [], []
    for act in (
        lambda: desk.decide(EXCLUDED, 1, 2),
        lambda: desk.decide(VOUCHED, 2, 3),
        lambda: desk.correct(2, report("3901", 11, 75)),
        lambda: desk.decide(COUNTED),
    ):
        states.append(desk.do(load_reports))
        acts.append(act())
        assert desk.do(load_reports) != states[-1]
    log = desk.do(moderation.load_acts)[::-1]
    assert [(one.action, one.reports) for one in log] == [
        *(("exclude", 2), ("vouch", 2), ("correct", 1), ("restore", 4))
    ]
    assert {Actor(one.who, one.reason, one.at) for one in log} == {ACTOR}
    while acts:
        desk.undo(acts.pop())
        assert desk.do(load_reports) == states.pop()


def test_an_undo_spares_later_acts_until_they_are_undone_too(desk):
    first, second = desk.decide(EXCLUDED), desk.decide(VOUCHED, 2)
    desk.undo(first)
    assert desk.standings() == [COUNTED, VOUCHED, COUNTED, COUNTED]
    desk.undo(second)
    assert desk.standings() == [COUNTED] * 4


def test_an_act_and_its_log_entry_stand_or_fall_together(desk):
    with suppress(OSError), desk.database.write() as connection:
        moderation.decide(connection, desk.id, true(), EXCLUDED, ACTOR, "all")
        raise OSError
    with pytest.raises(InputError, match="No report would change"):
        desk.decide(EXCLUDED, 99)
    assert (desk.standings(), desk.do(moderation.load_acts)) == ([COUNTED] * 4, [])


def test_organizers_acting_at_once_make_one_act_and_one_undo(desk):
    def attempt(act):
        with suppress(InputError):
            return act()

    with ThreadPoolExecutor(4) as threads:
        [act_id] = filter(None, threads.map(attempt, [lambda: desk.decide(EXCLUDED)] * 4))
        list(threads.map(attempt, [lambda: desk.undo(act_id)] * 4))
    assert [one.action for one in desk.do(moderation.load_acts)] == ["undo", "exclude"]
    assert desk.standings() == [COUNTED] * 4


def test_an_act_stays_within_its_election(desk, database):
    other = Desk(database, "other")
    act_id = desk.decide(EXCLUDED)
    for stray in (lambda: other.undo(act_id), lambda: other.decide(VOUCHED, 1)):
        with pytest.raises(InputError):
            stray()
    assert (desk.standings(), other.standings()) == ([EXCLUDED] * 4, [COUNTED] * 4)


def test_a_voter_has_the_last_word_on_withdrawing_but_not_on_counting(desk):
    voter = replace(ACTOR, who=VOTER)
    desk.decide(VOUCHED, 2)
    exclusion = desk.decide(EXCLUDED, 1, 3, 4)
    withdrawal = desk.decide(WITHDRAWN, 1, actor=voter)
    for report_id in (2, 3):
        desk.correct(report_id, report("0501", 8, 900), voter)
    desk.undo(exclusion)
    assert desk.standings() == [WITHDRAWN, COUNTED, EXCLUDED, COUNTED]
    for bring_back in (lambda: desk.undo(withdrawal), lambda: desk.decide(COUNTED, 1)):
        with pytest.raises(InputError):
            bring_back()


def test_uploading_again_adds_only_new_rows_even_after_moderation(desk):
    rows = [report("3901", 9), report("3902", 9), report("3902", 9)]
    assert desk.upload(*rows)[0] == 3
    desk.correct(5, report("3901", 9, 55))
    desk.decide(EXCLUDED, 6)
    assert desk.upload(*rows) == (0, None)
    added, act_id = desk.upload(report("4601", 9), *reversed(rows))
    assert added == 1
    desk.undo(act_id)
    assert desk.standings()[4:] == [COUNTED, EXCLUDED, COUNTED, EXCLUDED]


def test_filters_choose_by_place_source_time_and_standing(desk):
    desk.decide(EXCLUDED, 3)
    with desk.database.read() as connection:

        def chosen(**filters):
            selection = select_reports(ELECTION, Filters(**filters), flood=["a", "b"])
            return Search(connection, desk.id).ids(selection.which).tolist()

        facts = Search(connection, desk.id).facts(true())
        assert sorted(facts["0701"].tolist()) == [[3, 600, 50, 0], [4, 840, 50, 1]]
        assert chosen() == [1, 2, 3, 4]
        assert chosen(ward="Ward 5") == [1, 2]
        assert chosen(ward="7", precinct="1") == [3, 4]
        assert chosen(source="b") == [2, 3]
        assert chosen(source="b' OR ''='") == []
        assert chosen(channel="volunteer") == [4]
        assert chosen(start="9:00", end="10 am") == [2, 3]
        assert chosen(start="2 pm", clock="sent") == [2, 4]
        assert chosen(standing="excluded") == [3]
        assert chosen(flood=True, undecided=True) == [1, 2]
        assert chosen(up_to=2) == [1, 2]
        for filters, cause in (({"ward": "99"}, "no ward 99"), ({"end": "soon"}, "not a time")):
            with pytest.raises(InputError, match=cause):
                chosen(**filters)
