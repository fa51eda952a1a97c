import datetime as dt
import struct

import pytest

from app.errors import InputError
from app.files import limits
from app.files.numbers import BadNumber, read_numbers
from app.files.table import read_table
from app.files.timestamps import read_timestamp
from tests.files.samples import ELECTION, xlsx, zipped

ROWS = [["0501", "Mill, East"], ["0502", "Park"]]


@pytest.mark.parametrize(
    "text",
    [
        'precinct,name\n0501,"Mill, East"\n0502,Park',
        "\ufeffPRECINCT;Name\r\n0501;Mill, East\r\n\r\n;\r\n0502;Park\r\n",
        "sep=;\nprecinct;name\n0501;Mill, East\n0502;Park\n",
        "precinct\tname\r 0501 \tMill, East\r0502\tPark\r",
        'Results, certified\n\nprecinct,name\n="0501",="Mill, East",\n\'0502,Park,\n',
        "Precinct （id）|name\n0501|Mill, East\n0502|Park\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = read_table(text.encode(), "a.csv", expect=["precinct"])
    assert (table.find("precinct"), table.rows) == (0, ROWS)


def test_a_workbook_opens_at_the_sheet_with_the_table():
    data = xlsx(Notes=[["Unofficial"]], Empty=[], Data=[["Title"], ["precinct", "name"], *ROWS])
    table = read_table(data, "a.xlsx", expect=["precinct"])
    assert (table.sheet, table.rows, table.row_numbers) == ("Data", ROWS, [3, 4])
    assert read_table(data, "a.xlsx", sheet="Notes").header == ["Unofficial"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n\n", "is empty"),
        ("precinct,name\n1,Café\n".encode("cp1252"), "line 2: not UTF-8"),
        (b'precinct,name\n1,"Mill\n2,Park\n', "row 2: a quotation mark"),
        (b"precinct,name\n1,a\n2,b\n3,Mill, East\n", "row 4: more cells than the header"),
        (zipped({"a.csv": "precinct\n1"}), "unzip it"),
        (xlsx(Data=ROWS)[:-30], "damaged"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(data, message):
    with pytest.raises(InputError, match=f"^a.csv.*{message}"):
        read_table(data, "a.csv", expect=["precinct"])


def declaring(size):
    """An archive whose directory says that its member unpacks to `size` bytes."""
    data = bytearray(zipped({"a": "0" * 1000}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b"a" * (limits.FILE_BYTES + 1), "60 MB"),
        (lambda: declaring(limits.UNPACKED_BYTES + 1), "200 MB"),
        (lambda: zipped(dict.fromkeys(map(str, range(1_001)), "")), "1,000 files"),
        (lambda: b"1\n" * (limits.ROWS + 1), "1,100,000 rows"),
        (lambda: b"a," * 2_001, "2,000 columns"),
        (lambda: b"a," * 1_999 + b"a\n" + b"1,1\n" * 5_001, "10,000,000 cells"),
    ],
)
def test_too_large_a_file_is_refused_with_the_limit(make, limit):
    with pytest.raises(InputError, match=f"limit of {limit}"):
        read_table(make(), "a.csv")


def test_an_archive_that_understates_its_size_is_not_unpacked_beyond_it():
    archive = limits.open_archive(declaring(10), "a.zip")
    with pytest.raises(InputError, match="damaged"):
        limits.unpacked(archive, archive.infolist()[0], "a.zip")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,204", "980"], [1204, 980]),
        (["1.204", "980"], [1204, 980]),
        (["1.204,5", "3"], [1204.5, 3]),
        (["0,45", "45%"], [0.45, 0.45]),
        (["５７", "57.0", "5.7E+01"], [57, 57, 57]),
    ],
)
def test_a_column_shows_what_its_marks_mean(cells, numbers):
    assert read_numbers(cells).tolist() == numbers


@pytest.mark.parametrize("cells", [["1.204", "2"], ["-3"], ["about 5"], ["inf"], ["#DIV/0!"]])
def test_an_ambiguous_or_impossible_number_is_refused(cells):
    with pytest.raises(BadNumber, match=cells[0]):
        read_numbers(cells)


@pytest.mark.parametrize(
    "text",
    [
        "11/3/2026 14:05:00",
        "03/11/2026 14:05",
        "3.11.26 14:05",
        "2026/11/03 2:05:00 PM EST",
        "2026/11/03 8:05:00 PM GMT+1",
        "Nov 3, 2026 2:05 pm",
        "2026-11-03T19:05:00Z",
        "46329.586805556",
    ],
)
def test_a_timestamp_reads_the_same_however_it_is_spelled(text):
    moment = read_timestamp(text, ELECTION.setup)
    assert moment == dt.datetime(2026, 11, 3, 19, 5, tzinfo=dt.UTC)
