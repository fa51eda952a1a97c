import datetime as dt
from dataclasses import replace

from app.files.stored import load
from app.reports.moderation import Actor
from tests.organizer import Console, words


def public(service):
    service.refit()
    return service.estimate()


def test_pausing_freezes_the_public_estimate_but_not_the_organizers(day, console, home):
    before = public(day)
    done = console.press(console.get(f"{home}/controls"), "Pause publication")
    day.set_time("16:00")
    paused = public(day)
    assert (paused["paused"], paused["total"]) == (True, before["total"])
    assert "Voters by 4:00 PM" in words(console.get(home))
    console.press(done, "Resume publication")
    assert public(day)["total"]["so_far"]["estimate"] > before["total"]["so_far"]["estimate"]


def test_notices_are_shown_as_text_and_undone_latest_first(service, town, home):
    console = Console(service.open(town.election))
    first, second = (console.post(f"{home}/controls/notice", notice=n) for n in ("<b>Rain", "Sun"))
    assert "Undo the later act first" in words(console.press(first, "Undo"))
    assert public(service)["notice"] == "Sun"
    console.press(second, "Undo")
    service.refit()
    assert "&lt;b&gt;Rain" in service.client.get(f"/e/{service.slug}").text
    console.press(first, "Undo")
    assert public(service)["notice"] == ""
    assert console.post(f"{home}/controls/notice", notice="a" * 301).status_code == 422


def test_extended_hours_keep_the_day_live(day, console, home):
    for closes in ("19:00", "20:00", "3:00", "late"):
        assert "after 20:00" in words(console.post(f"{home}/controls/hours", closes=closes))
    done = console.post(f"{home}/controls/hours", closes="21:30", reason="Court order")
    day.set_time("21:00")
    live = public(day)
    assert (live["phase"], live["forecast"][-1]["time"]) == ("live", "21:30")
    console.press(done, "Undo")
    assert public(day)["phase"] == "closed"


def test_an_update_of_the_mail_counts_is_undone_from_the_log(day, console, home):
    before, stored = public(day)["mail"], load(day.database, day.slug)
    mail = replace(stored.election.mail, returned=stored.election.mail.returned + 1)
    stored.save_mail(replace(stored.election, mail=mail), Actor("Chair", "", day.now), "noon.csv")
    assert public(day)["mail"]["returned"] == before["returned"] + 96
    console.press(console.get(f"{home}/log"), "Undo this act")
    assert public(day)["mail"] == before


def test_a_failing_or_silent_worker_is_announced(day, console, home, monkeypatch):
    assert "The worker is running" in words(console.get(f"{home}/controls"))
    monkeypatch.setattr("app.estimates.worker.refit_and_publish", lambda *_: 1 / 0)
    day.post(ward=2, precinct=3, number=200)
    day.now += dt.timedelta(seconds=1)
    day.refit()
    assert "The last refit failed" in words(console.get(home))
    assert "ZeroDivisionError" in words(console.get(f"{home}/controls"))
    day.now += dt.timedelta(minutes=5)
    assert "The worker is not running" in words(console.get(home))
