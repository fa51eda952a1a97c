import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.elections.setup import clock_time
from app.reports.spelling import read_number, read_time, voted_in_person


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("#57", 57),
        ("057", 57),
        (" No. 57 ", 57),
        ("57th", 57),
        ("５７", 57),
        ("57.0", 57),
        ("number 57", 57),
        ("1,204", 1204),
        ("1.204", 1204),
        ("1 204", 1204),
        ("1,000", 1000),
        ("1E+19", None),
        ("-5", None),
        ("5.5", None),
        ("12,34", None),
        ("57 or 58", None),
        ("", None),
    ],
)
def test_numbers(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("7:05am", "07:05"),
        ("7.05", "07:05"),
        ("705", "07:05"),
        ("0705", "07:05"),
        ("1905", "19:05"),
        ("19h05", "19:05"),
        ("19h", "19:00"),
        ("19", "19:00"),
        ("7 PM", "19:00"),
        ("7:05 p. m.", "19:05"),
        ("12:15 pm", "12:15"),
        ("12:15 am", "00:15"),
        ("07:05:59", "07:05"),
        ("7:05:00 PM", "19:05"),
        ("７：０５", "07:05"),
        ("下午3点05分", "15:05"),
    ],
)
def test_times(text, time):
    assert clock_time(read_time(text)) == time


@pytest.mark.parametrize("text", ["", "soon", "25:00", "7:65", "7:5", "14 am", "-7", "12345"])
def test_what_is_not_a_time(text):
    assert read_time(text) is None


@given(st.integers(0, 24 * 60 - 1), st.sampled_from([":", ".", "h", ""]))
def test_every_minute_reads_back(minute, separator):
    assert read_time(clock_time(minute).replace(":", separator)) == minute


@pytest.mark.parametrize("method", ["", "In person", "in_person", "at the polls"])
def test_in_person(method):
    assert voted_in_person(method)


@pytest.mark.parametrize("method", ["by mail", "absentee", "not in person", "early in person"])
def test_not_in_person_on_the_day(method):
    assert not voted_in_person(method)
