import numpy as np
import pytest

from app.errors import InputError
from app.estimates.fit import Estimator
from app.files.export import folder_files
from app.files.folder import read_with_results
from app.files.submissions import read_submissions
from app.files.zipped import read_zipped_folder
from tests.files.samples import ELECTION, FOLDER, write_files, xlsx, zipped

HEADER = "timestamp,ward,precinct,time,number,standing\n"


def as_files(folder, results):
    return folder_files(folder.election, folder.reports, results)


@pytest.mark.parametrize(
    ("name", "precincts", "rows"),
    [
        ("philadelphia-2018-05", 1_686, 684),
        ("philadelphia-2018-11", 1_692, 1_358),
        ("philadelphia-2019-05", 1_692, 853),
        ("philadelphia-2020-11", 1_703, 683),
        ("romania-2024-12", 2_771, 800),
    ],
)
def test_each_real_day_loads_and_estimates(real_day, name, precincts, rows):
    day = real_day(name)
    assert len(day.election.precincts) == precincts
    assert len(day.reports) + len(day.set_aside) == rows
    document = Estimator(day.election).estimate(day.reports, day.election.setup.closes).document
    assert len(document["precincts"]) == precincts


def test_a_folder_reads_the_same_after_a_spreadsheet_has_saved_it(tmp_path):
    clean = read_with_results(write_files(tmp_path / "clean", FOLDER))
    np.testing.assert_equal(clean[0].election.mail.registered, [1600, 500, np.nan])
    assert clean[0].election.past_days == {"2022 general": ((540, 0.2), (1020, 0.75))}
    saved = {
        name.upper(): text.replace("\n05", "\n5").replace(",", ";") for name, text in FOLDER.items()
    }
    results = [["Precinct", "Turnout"], [1201, 275], [501, 310.0], [502, 240]]
    del saved["RESULTS.CSV"]
    folder = write_files(tmp_path / "saved", saved | {"results.xlsx": xlsx(Results=results)})
    assert as_files(*read_with_results(folder)) == as_files(*clean)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("election.toml", "New_York", "Gotham", "timezone: 'America/Gotham' is not"),
        ("precincts.csv", "0502", "501", "row 3: precinct '0501' is also in row 2"),
        ("history.csv", "1201", "9999", "row 4: precinct '9999' is not in the list"),
        ("history.csv", "1201", "0501", "row 4: the same precinct and election as row 2"),
        ("history.csv", "300,40", "30,40", "row 2: mail is more than turnout"),
        ("history.csv", "0502,2022 general", "0502,Nov-22", "row 3: election: 'Nov-22' must"),
        ("mail.csv", "1600", "many", "row 2: registered: 'many' is not a number"),
        ("past_days.csv", "75%", "0.1", "row 3: share: is a running total"),
        ("submissions.csv", "number", "count", "no column is headed 'number'"),
    ],
)
def test_a_fault_is_named_by_file_and_row(tmp_path, name, old, new, message):
    write_files(tmp_path, FOLDER | {name: FOLDER[name].replace(old, new)})
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        read_with_results(tmp_path)


def test_a_label_that_is_a_date_keeps_its_month(tmp_path):
    history = FOLDER["history.csv"].replace("2022 general", "2022/11/08")
    folder, _ = read_with_results(write_files(tmp_path, FOLDER | {"history.csv": history}))
    assert list(folder.election.history) == ["2022-11-08"]


def test_a_zipped_folder_takes_its_own_name_and_writes_nothing_that_it_names(tmp_path):
    inside = {f"town/{name}": text for name, text in FOLDER.items()}
    folder, results = read_zipped_folder(zipped(inside | {f"{tmp_path}/mail.csv": "x"}), "a.zip")
    assert (folder.election.slug, results.turnout.sum()) == ("town", 825)
    assert not list(tmp_path.iterdir())
    assert read_zipped_folder(zipped(FOLDER), "city.zip")[0].election.slug == "city"
    with pytest.raises(InputError, match=r"^a\.zip: has no precincts"):
        read_zipped_folder(zipped({"election.toml": FOLDER["election.toml"]}), "a.zip")


def test_each_impossible_report_is_set_aside_with_its_row():
    rows = ",5,1,9:00,57,\n,5,9,9:00,57,\nsoon,5,1,9:00,5,\n,5,1,15:00,90,\n,5,1,9:00,5,maybe\n"
    rows += "2024-11-05 09:00:00,5,1,09:00,57,counted\n"
    read = read_submissions((HEADER + rows).encode(), "a.csv", ELECTION, ELECTION.setup.moment(720))
    assert [report.number for report in read.reports] == [57]
    assert [str(row).split(":")[:2] for row in read.set_aside] == [
        ["row 3", " precinct"],
        ["row 4", " timestamp"],
        ["row 5", " time"],
        ["row 6", " standing"],
        ["row 7", " timestamp"],
    ]


def test_an_exported_time_stands_after_the_hours_have_changed():
    data = f"{HEADER}2026-11-03 19:30:00-05:00,5,1,07:10,4,counted".encode()
    [report] = read_submissions(data, "a.csv", ELECTION.with_setup(polls_open="08:00")).reports
    assert report.minute == 7 * 60 + 10
