import json
import subprocess
import sys

import pytest


def turnout(*arguments):
    command = [sys.executable, "-m", "app.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_classic_reproduces_the_published_estimate(shared):
    folder = shared / "elections" / "philadelphia-2018-05"
    run = turnout("estimate", folder, "--model", "classic", "--json")
    total = json.loads(run.stdout)["total"]["so_far"]
    assert total["estimate"] == pytest.approx(173_656, rel=0.05)
    assert total["low"] <= 172_000 <= total["high"]
    assert "row 26: number" in run.stderr


def test_as_of_uses_only_what_had_arrived(shared, real_day):
    day = real_day("philadelphia-2019-05")
    run = turnout("estimate", shared / "elections" / day.election.slug, "--as-of", "3pm")
    arrived = sum(one.arrived_at <= day.election.setup.moment(900) for one in day.reports)
    assert arrived < sum(one.minute <= 900 for one in day.reports)
    assert f"of {arrived} reports counted" in run.stdout
    assert "Forecast at closing" in run.stdout


def test_bad_input_gets_a_message_and_no_traceback(tmp_path):
    run = turnout("estimate", tmp_path, "--json")
    assert (run.returncode, run.stdout) == (1, "")
    assert "election.toml" in run.stderr
    assert "Traceback" not in run.stderr
