import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from app.cli.main import commands
from app.errors import InputError
from app.files.export import folder_files, write_folder
from tests.accessibility import assert_accessible


def turnout(*arguments):
    run = CliRunner().invoke(commands(), list(map(str, arguments)), catch_exceptions=False)
    assert run.exit_code == 0
    return run


@pytest.fixture
def folder(town, tmp_path):
    def write(name, election=town.election, results=town.results):
        write_folder(tmp_path / name, folder_files(election, town.reports[::4], results))
        return tmp_path / name

    return write


def test_the_estimate_that_is_scored_is_the_one_that_the_estimate_command_gives(shared):
    folder = shared / "elections" / "philadelphia-2020-11"
    (day,) = json.loads(turnout("backtest", folder, "--json").stdout)["days"]
    total = json.loads(turnout("estimate", folder, "--json").stdout)["total"]["at_close"]
    standard, classic, repeat = day["models"].values()
    assert list(day["models"]) == ["standard", "classic", "same as last time"]
    assert day["truth"] == pytest.approx(360_000, rel=0.001)
    assert total.items() <= standard["total"].items()
    assert standard["total_error"] == pytest.approx(100 * abs(total["estimate"] / day["truth"] - 1))
    assert standard["ward_error"] < min(classic["ward_error"], repeat["ward_error"])
    assert classic["forecast_12_error"] is None


def test_the_report_stands_alone_and_is_accessible(town, folder, tmp_path, new_page):
    bare = replace(
        town.election.with_setup(name="<b>Bare</b> [town]", compare_with=[]),
        precincts=tuple(replace(one, boundary=None) for one in town.election.precincts),
    )
    days = folder("mapped"), folder("bare", bare, replace(town.results, hourly={}))
    report = tmp_path / "report.html"
    run = turnout("backtest", *days, "--model", "standard", "--report", report)
    assert "100%" in run.stderr
    assert "<b>Bare</b> [town]" in run.stdout
    assert "Mean of 2 days" in run.stdout

    page, requests = new_page("phone"), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert requests == [report.as_uri()]
    assert page.get_by_role("link", name="<b>Bare</b> [town]").is_visible()
    assert [day.locator(".error-map").count() for day in page.locator("article").all()] == [2, 0]
    growth = page.get_by_role("region", name="Error by number of reports: mean of the days")
    assert [row[:3] for row in growth.locator("tbody th").all_inner_texts()] == ["25", "All"]
    assert page.get_by_role("columnheader", name="Same as last time").count() == 3
    assert_accessible(page)


def test_bad_input_is_refused_before_any_work(folder, tmp_path):
    day = folder("day")
    with pytest.raises(InputError, match=r"results\.csv"):
        turnout("backtest", day, folder("unfinished", results=None))
    for report in (day / "results.csv", tmp_path / "nowhere" / "report.html"):
        with pytest.raises(InputError, match="--report"):
            turnout("backtest", day, "--report", report)
