import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import InputError
from app.files.numbers import read_numbers
from app.files.table import read_table, write_csv
from tests.files.fuzz import READERS

AWKWARD = [
    b"",
    b",",
    b"\n",
    b'"',
    b"0",
    b"-1",
    b"1e999",
    b"nan",
    b"null",
    b"[]",
    b"\xff\xff\xff\x7f",
]
EDITS = st.tuples(
    st.floats(0, 1),
    st.integers(0, 8),
    st.sampled_from(AWKWARD) | st.text(max_size=3).map(str.encode),
)
TEXT = st.text(st.sampled_from("=+-@'\",;\t\r\n a1＝") | st.characters(exclude_categories=["C"]))


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused(name):
    reader, sound = READERS[name]
    reader(sound)

    @settings(max_examples=30)
    @given(st.lists(EDITS, min_size=1, max_size=3))
    def damage(edits):
        data = sound
        for where, length, put in edits:
            at = int(where * len(data))
            data = data[:at] + put + data[at + length :]
        with suppress(InputError):
            reader(data)

    damage()


@settings(max_examples=300)
@given(st.lists(TEXT, min_size=1, max_size=4))
def test_written_text_is_no_formula_and_reads_back_the_same(texts):
    written = write_csv(("precinct", "name"), ((7, text) for text in texts))
    for _, cell in csv.reader(io.StringIO(written, newline="")):
        assert not cell.lstrip().startswith(tuple("=+-@＝"))
        assert not cell.startswith(("\t", "\r"))
    table = read_table(written.encode(), "a.csv", expect=["precinct"])
    assert [cell.strip() for cell in table.texts(1)] == [text.strip() for text in texts]


@given(st.lists(st.integers(0, 10**9), min_size=1), st.sampled_from(["", ",", " ", "'"]))
def test_whole_numbers_read_the_same_however_they_are_grouped(numbers, mark):
    assert read_numbers([f"{one:,}".replace(",", mark) for one in numbers]).tolist() == numbers
