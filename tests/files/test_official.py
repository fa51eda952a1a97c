import numpy as np
import pytest

from app.errors import InputError
from app.files.layout import Role
from app.files.left_out import row_ranges
from app.files.official import (
    Purpose,
    certified,
    open_official,
    past_turnout,
    with_mail,
    with_past,
    without_past,
)
from tests.files.samples import ELECTION, tallied

SPLIT = {"ballots": 100, "in_person": 70, "mail": 30}


@pytest.mark.parametrize(
    "text",
    [
        "Precinct,Method,Ballots\n0501,Polls,40\n0501,Absentee,30\n0501,Total,70\n1201,Polls,30",
        "Ward,Pct,Election Day,Early,Absentee\n5,1,40,20,10\n12,1,30,0,\nTotal,,70,20,10",
        "Ward,Pct,Total,Mail\n5.0,1.0,70,30\n1.2E+01,１,30,0",
        "Division,Turnout,Ballots Cast,Mail\nWard 5 Div 1,35.25,70,30\n12-01,12.50,30,0",
        "Precinct,Office,Candidate,Election Day,Mail\n501,Sheriff,C,1,1\n501,Mayor DEM,A,30,30\n"
        "501,Mayor REP,B,10,0\n1201,Mayor DEM,A,30,0\n501,Council (Vote for 5),D,200,90",
        "Div,Type,DA - C,PRESIDENT - A,PRESIDENT - B\n501,E,1,30,10\n501,M,1,5,25\n1201,E,1,30,0",
        "Ward,Precinct,Method,Ballots\n5,1,Polls,40\n,,Mail,30\n12,1,Polls,30\n,,Mail,0\n,,Mail,30",
        "Precinct,Cards Cast,Voters Cast\n0501,,\nElection Day,80,40\nVote by Mail,60,30\n"
        "Total,140,70\n1201,,\nElection Day,60,30\nTotal,60,30\nCounty - Total,200,100",
        ",Ann,,,Bo\nPrecinct,Polls,Mail,Total Votes,Polls,Mail,Total Votes,Total\n"
        "501,30,10,40,10,20,30,70\n1201,10,0,10,20,0,20,30",
        "Precinct,Mode,Candidate,Votes,Ballots Cast\n501,Polls,A,20,40\n501,Polls,B,19,40\n"
        "501,Mail,A,9,30\n501,Mail,B,20,30\n1201,Polls,A,1,30\n1201,Polls,B,28,30",
    ],
)
def test_each_layout_gives_the_same_counts(text):
    counted = tallied(text)
    assert counted.totals == SPLIT
    np.testing.assert_equal(counted.counts["in_person"], [40, np.nan, np.nan, 30, np.nan])


def test_a_tie_is_not_taken_for_a_repeat():
    assert tallied("Precinct,Candidate,Votes\n501,A,5\n501,B,5").totals == {"ballots": 10}


def test_rows_that_are_not_precincts_are_listed_and_not_counted():
    counted = tallied(
        "Precinct,Party,Ballots\n501,A,9\n501,Total,9\n501,A,9\nPrecinct,Party,Ballots\n"
        "Overseas,A,4\n,,13\nWard 5 Total,,13"
    )
    assert counted.totals == {"ballots": 9}
    assert [row.reason for row in counted.left_out] == [
        "a subtotal, or a method that is not counted",
        "an exact copy of an earlier row",
        "a repeated header",
        "not in the list of precincts",
        "no id",
        "a total",
    ]
    assert [(row.row, row.count) for row in counted.unplaced] == [(6, 4)]
    assert row_ranges(counted.left_out[:3] + counted.left_out[5:]) == "3 to 5, 8"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Precinct,Ballots\n1-May,5\n12-01,6",
            "row 2: a spreadsheet has turned an id into '1-May'",
        ),
        ("Precinct,Ballots\n5.01E+10,5\n1201,6", "row 2: a spreadsheet has turned"),
        ("Precinct,Ballots\n9901,5", "no row, like '9901, 5', names one of"),
        ("Registered,Ballots\n501,300\n640,310\n700,320", "choose the column that holds the pre"),
        ("Precinct,Method,Ballots\n501,Polls,5\n501,Curbside,1", "row 3: say which voting method"),
        ("Precinct,Ballots,Mail\n501,5,6", "row 2: its voting methods add up to more"),
        ("Precinct,Ballots\n501,\n502,0", "its precincts have no ballots"),
        ("Precinct,A,B\n501,5,6", "choose the columns that hold the count"),
    ],
)
def test_what_cannot_be_known_is_asked(text, message):
    with pytest.raises(InputError, match=message):
        tallied(text)


def test_a_correction_replaces_the_guess():
    file = open_official(ELECTION, Purpose.HISTORY, b"Precinct,Ballots,Cards\n501,5,10", "a.csv")
    assert file.tally(file.suggest({2: Role.BALLOTS})).totals == {"ballots": 10}


@pytest.mark.parametrize(
    "rows",
    [
        "Method,Registered\n501,Polls,90\n501,Mail,90",
        "Party,Registered\n501,A,60\n501,B,30",
        "Party,Candidate,Registered\n501,A,X,60\n501,A,Y,60\n501,B,Z,30",
        "Eligible,Registered Dem,Registered Rep\n501,200,60,30",
        "Office,Votes\n501,Mayor,40\n501,Registered Voters,90",
    ],
)
def test_registration_is_counted_once(rows):
    assert tallied(f"Precinct,{rows}", purpose=Purpose.MAIL).totals == {"registered": 90}


def test_new_mail_counts_leave_the_others_and_come_off_unsplit_results():
    election = ELECTION
    for text in ("Precinct,Sent,Returned\n501,9,2\n502,8,3", "Precinct,Returned\n501,7"):
        election = with_mail(election, tallied(text, purpose=Purpose.MAIL))
    assert (list(election.mail.sent[:2]), list(election.mail.returned[:2])) == ([9, 8], [7, 3])
    assert certified(election, tallied("Precinct,Ballots\n501,50")).turnout[0] == 43


def test_history_is_added_replaced_and_removed_with_its_comparison():
    past = past_turnout(tallied("Precinct,Polls,Mail,Provisional\n501,40,9,1"))
    assert (past.turnout[0], past.mail[0]) == (50, 10)
    election = without_past(ELECTION, "2022 general")
    election = with_past(with_past(election, "2024 general", past), "2024  General", past, 55)
    assert list(election.history) == list(election.setup.compare_with) == ["2024 general"]
    assert election.setup.ballots_cast == {"2024 general": 55}
    assert without_past(election, "2024 general").setup == ELECTION.setup
    for label, total in (("last year", None), ("2030 general", None), ("2020", 49)):
        with pytest.raises(InputError):
            with_past(election, label, past, total)
