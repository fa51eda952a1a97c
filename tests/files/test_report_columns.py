import pytest

from app.errors import InputError
from app.files.submissions import read_submissions
from tests.files.samples import ELECTION


def read(header, row="12,2,9:30,57", **words):
    data = f"{header}\n{row}".encode()
    [report] = read_submissions(data, "a.csv", ELECTION.with_setup(**words)).reports
    return report.precinct, report.minute, report.number


@pytest.mark.parametrize(
    "header",
    [
        "Ward,Precinct number,Time you voted,Voter number",
        "Which ward do you live in?,Pct #,What time did you vote?,What was your voter number?",
        "Your ward,Which precinct in your ward?,When did you vote at your precinct?,Voter #",
        "Which ward is your division in?,Division no.,Approximate time,What number were you?",
        "Ward no,Div,Time,Voter number in your division: how many voted before you",
    ],
)
def test_questions_are_recognised_by_their_words(header):
    assert read(header) == ("1202", 570, 57)


@pytest.mark.parametrize(
    ("ward", "precinct"),
    [("borough", "box"), ("district", "election district"), ("division", "ward")],
)
def test_the_elections_own_words_are_recognised(ward, precinct):
    for header in (f"Your {ward}?,Your {precinct}?", f"{ward},{precinct}", "ward,precinct"):
        found = read(f"{header},time,number", ward_label=ward, precinct_label=precinct)
        assert found == ("1202", 570, 57)


def test_other_questions_are_passed_over():
    others = "Wait time to vote,Your phone number,Was your precinct busy?,Is your ward safe?"
    header = f"{others},Your ward,Your precinct,Time you voted,Your number"
    assert read(header, "10,5550100,Yes,No,12,2,9:30,57") == ("1202", 570, 57)


def test_one_answer_may_give_ward_and_precinct():
    assert read("Ward and precinct,Time,Number", "12-2,9:30,57") == ("1202", 570, 57)


def test_a_refusal_names_the_candidates_or_what_is_missing():
    with pytest.raises(InputError, match="could be the ward: 'Home ward', 'Ward you voted in'"):
        read("Home ward,Ward you voted in,Precinct,Time,Number", "5,12,2,9:30,57")
    with pytest.raises(InputError, match="no column is headed 'time'"):
        read("Ward,Precinct,Wait time,Number")
    with pytest.raises(InputError, match="asks for the voter number"):
        read("Ward number,Precinct number,Time,Phone number")
