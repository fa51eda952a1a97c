import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli.main import commands
from app.errors import InputError
from tests.files.samples import FOLDER, write_files, zipped

NEW = "--name Town --date 2099-11-03 --timezone UTC --polls-open 07:00 --polls-close 20:00"


@pytest.fixture
def turnout(sqlite_url, tmp_path, monkeypatch):
    monkeypatch.setenv("TURNOUT_DATABASE_URL", sqlite_url)
    monkeypatch.chdir(tmp_path)
    cli = commands()

    def run(line, status=0):
        result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


def test_from_nothing_to_published(turnout, tmp_path):
    results = "Div,How,A,B\n5-1,Booth,30,10\n5-1,Mail,5,5\n12-1,Booth,20,0\nAbroad,Mail,1,1"
    write_files(tmp_path, FOLDER | {"2024-general.csv": results})
    turnout(f"setup new town {NEW}")
    assert "There are no precincts" in turnout("setup check town", status=1)
    with pytest.raises(InputError, match="Not ready"):
        turnout("setup publish town")
    assert "3 precincts in 2 wards" in turnout("setup precincts town precincts.csv")

    history = "setup history town 2024-general.csv --column A=ballots --column 4=ballots"
    history += " --column How=method"
    with pytest.raises(InputError, match="say which voting method 'Booth' is"):
        turnout(history)
    preview = turnout(f"{history} --method booth=in_person --preview")
    assert "60  In person" in preview
    assert "row 5: Abroad" in preview
    assert "no past results" in turnout("setup check town", status=1)
    assert "Stored as 2024 general" in turnout(f"{history} --method booth=in_person")

    assert "2,100  Registered" in turnout("setup mail town mail.csv")
    assert "2022 general" in turnout("setup days town past_days.csv")
    assert "polls_close: 21:00" in turnout("setup settings town --polls-close 21:00")
    with pytest.raises(InputError, match="polls have not closed"):
        turnout("setup results town results.csv")
    assert "Published at /e/town" in turnout("setup publish town")
    assert "town-rehearsal" in turnout("setup rehearse town --seconds 1")
    turnout("export town out")
    assert len((tmp_path / "out/submissions.csv").read_text().splitlines()) == 1
    assert "0501,2024 general,50,10" in (tmp_path / "out/history.csv").read_text()
    turnout("setup forget town '2024 general'")

    turnout("setup new next --from town --name Next --date 2100-05-01")
    assert "polls_close: 21:00" in turnout("setup settings next")


def test_losses_and_unlike_comparisons_are_named(turnout, tmp_path):
    listed = "Ward,Pct,Ballots\nHill,1,10\nHill,2,20\nDale,1,40"
    files = {"2024.csv": listed, "renamed.csv": listed.replace("Hill", "Top")}
    write_files(tmp_path, files | {"short.csv": "Ward,Pct\nTop,1\nTop,3\nDale,1"})
    turnout(f"setup new town {NEW}")
    turnout("setup precincts town 2024.csv")
    assert "does not say how many voted early" in turnout("setup history town 2024.csv")
    assert "2024 does not say" in turnout("setup check town")
    turnout("setup settings town --no-comparisons")
    assert "does not say" not in turnout("setup check town")

    assert "Ward Hill is now Top." in turnout("setup precincts town renamed.csv")
    with pytest.raises(InputError, match="--accept-loss"):
        turnout("setup precincts town short.csv")
    assert "Ballots in 2024, 20 of 70" in turnout("setup precincts town short.csv --accept-loss")
    assert "Would lose" not in turnout("setup precincts town short.csv")


def test_import_and_export(turnout, tmp_path):
    folder = write_files(tmp_path / "town", FOLDER | {"results.csv": "precinct,turnout\n9,9"})
    with pytest.raises(InputError, match=r"results\.csv, row 2"):
        turnout("import town")
    with pytest.raises(InputError, match="Stored elections: none"):
        turnout("export town out")
    write_files(folder, FOLDER)
    assert "2 new reports" in turnout("import town")
    write_files(tmp_path, {"town.zip": zipped(FOLDER)})
    assert "0 new reports" in turnout("import town.zip")
    turnout("export town out")
    assert {file.name for file in (tmp_path / "out").iterdir()} == {*FOLDER, "moderation.csv"}


def test_the_walk_through_runs_as_written(turnout, tmp_path, shared):
    for file in (shared / "official").iterdir():
        (tmp_path / file.name).symlink_to(file)
    guide = (Path(__file__).parents[2] / "docs/setup.md").read_text().replace("\\\n", "")
    lines = re.findall(r"^turnout (.*)", guide, re.MULTILINE)
    # A rehearsal lasts five minutes.
    printed = "".join(turnout(line) for line in lines if "rehearse" not in line)
    figures = re.findall(r"\b\d+(?:,\d{3})+", guide)
    assert len(figures) > 10
    assert [figure for figure in figures if figure not in printed] == []
    assert "Published" in printed
