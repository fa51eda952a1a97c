import csv
import json

import pytest
from typer.testing import CliRunner

from app.cli.main import commands
from app.errors import InputError

HOUSE = ["--where", "branch=House", "--where", "version=deluxe"]


def calibration(*arguments):
    run = CliRunner().invoke(
        commands(), ["calibration", *map(str, arguments)], catch_exceptions=False
    )
    assert run.exit_code == 0
    return run.stdout


def side(party):
    return ["--probability", f"{party}_WinProbability", "--outcome", f"{party}_Won"]


@pytest.fixture
def forecasts(shared):
    return shared / "official" / "fivethirtyeight-2018-forecasts.csv"


@pytest.mark.parametrize("party", ["Democrat", "Republican"])
def test_the_2018_house_forecast_was_padded_from_either_side(forecasts, party):
    test = json.loads(calibration(forecasts, *side(party), *HOUSE, "--json"))
    assert (test["forecasts"], test["upsets"], test["verdict"]) == (435, 11, "padded")
    assert test["expected_upsets"] == pytest.approx(21.85, abs=0.005)
    assert test["p_value"] == pytest.approx(0.0083, abs=0.00005)
    assert "independent" in test["explanation"]


def test_two_more_upsets_give_the_published_figure(forecasts, tmp_path):
    rows = [
        [float(row["Democrat_WinProbability"]), int(row["Democrat_Won"])]
        for row in csv.DictReader(forecasts.read_text().splitlines())
        if (row["branch"], row["version"]) == ("House", "deluxe")
    ]
    for row in [row for row in rows if row[0] > 0.5 and row[1]][:2]:
        row[1] = 0
    file = tmp_path / "f.csv"
    file.write_text("probability,outcome\n" + "".join(f"{p},{won}\n" for p, won in rows))
    test = json.loads(calibration(file, "--json"))
    assert (test["upsets"], round(test["p_value"], 3)) == (13, 0.030)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("0.5,1\n50%,0\n", "nothing to test"),
        ("0,0\n1,1\n", "consistent with honest forecasts"),
        ("0,1\n" + "0.4,0\n0.4,1\n" * 5, "1 given no chance at all happened"),
        ("0.99,0\n" * 5, "overconfident, assuming that the races are independent"),
    ],
)
def test_certainties_and_toss_ups_get_a_verdict_and_a_plot(tmp_path, rows, words):
    file, plot = tmp_path / "$1 and $2^.csv", tmp_path / "plot.svg"
    file.write_text(f"probability,outcome\n{rows}")
    assert words in calibration(file, "--plot", plot)
    assert "Extra tarnished" in plot.read_text()


@pytest.mark.parametrize(("plot", "message"), [("f.csv", "must end in"), ("no/p.png", "No such")])
def test_a_plot_that_cannot_be_saved_is_refused(tmp_path, plot, message):
    file = tmp_path / "f.csv"
    file.write_text("probability,outcome\n0.2,0\n")
    with pytest.raises(InputError, match=f"--plot: .*{message}"):
        calibration(file, "--plot", tmp_path / plot)
    assert file.read_text() == "probability,outcome\n0.2,0\n"
