import datetime as dt
from dataclasses import replace

import pytest

from app.elections.setup import clock_time
from app.reports.judge import Refusal, find_precinct, judge
from app.reports.report import Typed
from app.reports.spelling import read_time
from tests.places import small_election

ELECTION = small_election()


def judged(ward="5", precinct="7", time="", number="57", sent="12:00", day=0, election=ELECTION):
    arrived_at = sent and election.setup.moment(read_time(sent) + day * 24 * 60)
    return judge(election, Typed(ward, precinct, time, number), arrived_at)


def problems(**fields):
    with pytest.raises(Refusal) as refusal:
        judged(**fields)
    return {field: str(message) for field, message in refusal.value.problems.items()}


@pytest.mark.parametrize(
    ("ward", "precinct", "meant"),
    [
        ("05", "07", "0507"),
        ("5th", "7th", "0507"),
        ("Ward 5", "Div. 7", "0507"),
        ("5th ward", "division #7", "0507"),
        ("５", "７", "0507"),
        ("5.0", "7.0", "0507"),
        ("5-7", "", "0507"),
        ("5-7", "7", "0507"),
        ("", "5-7", "0507"),
        ("5", "05-07", "0507"),
        ("5", "0507", "0507"),
        ("39A", "2", "3902"),
    ],
)
def test_places_as_people_write_them(ward, precinct, meant):
    assert judged(ward, precinct).precinct == meant


def test_lettered_wards():
    election = small_election({"AB": 12, "B": 2})
    assert judged("ab", "12", election=election).precinct == "AB12"


@pytest.mark.parametrize(
    ("typed", "ward"), [("St Marys", "St. Mary's"), ("rio verde", "Río Verde")]
)
def test_a_named_ward_needs_no_accents_or_punctuation(typed, ward):
    election = small_election({"St. Mary's": 2, "Río Verde": 2})
    assert find_precinct(election, typed, "2") == f"{ward}02"


def test_a_precinct_by_its_name_unless_two_share_it():
    election = small_election({"AB": 3})
    names = ["ALMASU MARE", "Albac", "ALBAC"]
    named = (replace(one, name=name) for one, name in zip(election.precincts, names, strict=True))
    election = replace(election, precincts=tuple(named))
    assert judged("AB", "Almașu Mare", election=election).precinct == "AB01"
    assert list(problems(ward="AB", precinct="Albac", election=election)) == ["precinct"]


def test_a_single_ward_need_not_be_named():
    assert judged("", "2", election=small_election({"1": 3})).precinct == "102"


def test_two_precincts_that_disagree_are_refused():
    assert problems(ward="5-7", precinct="8")


def test_an_unknown_precinct_gets_the_range_and_the_swap_but_is_never_swapped():
    message = problems(ward="7", precinct="46")["precinct"]
    assert "from 1 to 6" in message
    assert "ward 46, division 7?" in message


@pytest.mark.parametrize(
    ("time", "sent", "day", "meant"),
    [
        ("08:00", "13:47", 0, "08:00"),
        ("20:00", "23:59", 1, "20:00"),
        ("01:45", "14:10", 0, "13:45"),
        ("00:28", "12:30", 0, "12:28"),
        ("01:45", None, 0, "13:45"),
        ("09:10", "09:00", 0, "09:00"),
        ("21:15", "21:30", 0, "21:15"),
    ],
)
def test_times_that_are_accepted(time, sent, day, meant):
    assert clock_time(judged(time=time, sent=sent, day=day).minute) == meant


@pytest.mark.parametrize(
    ("time", "sent", "day"),
    [
        ("09:11", "09:00", 0),
        ("01:45", "10:00", 0),
        ("22:01", "23:00", 0),
        ("09:00", "12:00", -11),
        ("09:00", "00:00", 2),
        ("", None, 0),
    ],
)
def test_times_that_are_refused(time, sent, day):
    assert list(problems(time=time, sent=sent, day=day)) == ["time"]


def test_a_blank_time_on_the_next_day_is_not_taken_for_closing():
    assert list(problems(sent="09:00", day=1)) == ["time"]


def test_polls_that_close_after_midnight():
    election = small_election(polls_open=dt.time(14), polls_close=dt.time(2))
    assert judged(time="00:30", sent="01:00", day=1, election=election).minute == 24 * 60 + 30


def test_every_faulty_field_is_named_at_once():
    assert list(problems(ward="99", time="soon", number="0")) == ["ward", "time", "number"]


def test_there_is_no_cap_on_a_real_number():
    assert judged(number="1,204").number == 1204


def test_a_mail_voter_is_never_counted():
    with pytest.raises(Refusal, match="vote_method"):
        judge(ELECTION, Typed("5", "7", "09:00", "69", "by mail"), None)
