import re

from app.estimates.store import load_inspection
from app.reports.allowance import ALLOWANCE
from app.reports.report import Standing
from tests.floods import fakes
from tests.organizer import Console, words


def exact(service):
    service.refit()
    with service.database.read() as connection:
        return load_inspection(connection, service.listing.id).document


def queued(response):
    return [int(found) for found in re.findall(r'id="report-(\d+)"', response.text)]


def listed(response):
    return [int(found) for found in re.findall(r'<td>\s*<a href="[^"]+/(\d+)"', response.text)]


def send_typo(service):
    """An honest report again, five times too high. Gives the honest one and the typo's id."""
    honest = next(one.report for one in service.stored() if one.report.minute > 11 * 60)
    ward, precinct = honest.precinct[:2], honest.precinct[2:]
    service.post(ward=ward, precinct=precinct, time="11:00", number=5 * honest.number)
    service.refit()
    return honest, service.stored()[-1].id


def test_an_outlier_is_queued_with_its_case_then_excluded_and_brought_back(service, town, home):
    console = Console(service.open(town.election, "15:00", town.reports))
    honest, typo = send_typo(service)
    assert typo in queued(console.get(home))
    page = console.get(f"{home}/reports/{typo}")
    low, high = map(int, re.search(r"Expected (\d+)–(\d+)", words(page)).groups())
    assert low < high < 2 * honest.number
    assert f"Too high: the other reports imply at most {high} by then" in words(page)
    assert re.search(r"Moves total [+−]?\d", words(page))
    assert re.search(rf"Others there:.* {honest.number} at", words(page))

    done = console.press(page, "Exclude")
    assert typo not in queued(console.get(home))
    assert "Organizer, 3:00 PM: “As flagged. Too high" in words(console.get(f"{home}/log"))
    service.refit()
    assert service.estimate()["reports"]["excluded"] == 1
    console.press(done, "Undo")
    service.refit()
    assert service.estimate()["reports"]["excluded"] == 0
    assert typo in queued(console.get(home))


def test_excluding_a_report_excludes_its_exact_repeat_from_another_sender(service, town, home):
    console = Console(service.open(town.election, "15:00", town.reports))
    before = exact(service)["total"]
    send_typo(service)
    _, typo = send_typo(service)
    console.press(console.get(f"{home}/reports/{typo}"), "Exclude")
    after = exact(service)
    assert (after["reports"]["excluded"], after["total"]) == (2, before)


def test_vouching_makes_the_model_take_an_outlier_at_its_word(day, console, home):
    honest, typo = send_typo(day)
    index = day.election.precinct_index[honest.precinct]
    before = exact(day)["precincts"][index]["so_far"]["estimate"]
    console.press(console.get(f"{home}/reports/{typo}"), "Vouch")
    assert exact(day)["precincts"][index]["so_far"]["estimate"] > 1.2 * before
    assert typo not in queued(console.get(home))
    console.post(f"{home}/reports", decision="counted")
    assert day.stored()[-1].report.standing is Standing.VOUCHED


def test_a_correction_is_judged_and_keeps_the_old_figures(day, console, home):
    honest, typo = send_typo(day)
    page = console.get(f"{home}/reports/{typo}")
    refused = console.press(page, "Save correction", precinct="99", reason="<b>By phone")
    assert refused.status_code == 422
    assert 'id="precinct-problem"' in refused.text
    done = console.press(refused, "Save correction", precinct=honest.precinct, number=honest.number)
    assert day.stored()[-1].report.number == honest.number
    assert f"Corrected from voter {5 * honest.number:,} at 11:00" in words(done)
    assert "“<b>By phone”" in words(done)


def test_the_list_pages_through_every_report_most_suspicious_first(day, console, home):
    ids = [one for n in (1, 2, 3) for one in listed(console.get(f"{home}/reports", page=n))]
    with day.database.read() as connection:
        inspection = load_inspection(connection, day.listing.id)
    assert 100 < len(ids) <= 150
    assert sorted(ids) == inspection.report_ids.tolist()
    wrong = dict(zip(inspection.report_ids, inspection.checks.wrong.round(2), strict=True))
    assert [wrong[one] for one in ids] == sorted(wrong.values(), reverse=True)
    assert listed(console.get(f"{home}/reports", order="latest", page=-1))[0] == max(ids)
    assert "There is no ward 99" in words(console.get(f"{home}/reports", ward=99))


def test_a_bulk_act_takes_in_only_what_the_organizer_saw(day, console, home):
    ward = [one.id for one in day.stored() if one.report.precinct.startswith("02")]
    page = console.get(f"{home}/reports", ward=2)
    day.post(ward=2, precinct=3, number=200)
    done = console.press(page, "Exclude all", reason="A prank")
    assert f"Excluded reports in ward 2 ({len(ward)} reports)" in words(done)
    assert [one.id for one in day.stored() if not one.report.standing.counts] == ward
    assert "Nothing was changed" in words(console.press(page, "Exclude all"))


def test_a_flood_from_20_addresses_is_announced_and_undone_in_one_act(service, town, home):
    console = Console(service.open(town.election, "20:00", town.reports))
    before = exact(service)
    made = fakes(town.election, town.reports, before, 100, factor=1.6, wards=4)
    for row, fake in enumerate(made):
        service.send(fake, address=f"192.0.2.{row % 20}")
    service.refit()
    assert "A flood of reports" in words(console.get(f"{home}/ask"))
    queue = console.get(home)
    assert "20 addresses sent 100 reports, now held. Counting them would raise" in words(queue)

    assert "A flood of reports" not in words(console.press(queue, "Exclude all 100"))
    after = exact(service)
    assert (after["total"], after["reports"]["excluded"]) == (before["total"], 100)


def test_a_busy_senders_held_reports_are_released_in_one_act(service, town, home):
    honest, busy = town.reports[::2], town.reports[1::2][-ALLOWANCE - 5 :]
    console = Console(service.open(town.election, "23:59", honest))
    for report in busy:
        service.send(report, address="192.0.2.1")
    assert exact(service)["reports"]["held"] == 5
    queue = console.get(home)
    assert len(re.findall(r"If counted [+−]?\d", words(queue))) == 5
    assert re.search(r"A busy sender.* sent 30 reports .* with 5 held", words(queue))
    console.press(queue, "Count them")
    assert exact(service)["reports"]["held"] == 0


def test_the_plot_has_a_dot_for_each_report_until_they_pile_up(day, console, home, monkeypatch):
    _, typo = send_typo(day)

    def dots():
        found = re.findall(r'"dot (\w+)".* data-report="(\d+)"', console.get(f"{home}/plot").text)
        return {int(report_id): kind for kind, report_id in found}

    assert dots().keys() == {one.id for one in day.stored()}
    monkeypatch.setattr("app.estimates.scatter._MOST_DOTS", 50)
    monkeypatch.setattr("app.estimates.scatter._CELLS", 6)
    assert len(dots()) < 50
    assert "suspect" in dots().values()
    console.post(f"{home}/reports/{typo}/decision", decision="excluded")
    monkeypatch.undo()
    assert dots()[typo] == "uncounted"


def test_where_to_ask_next_leads_to_flyers_that_open_the_form_there(
    day, console, home, monkeypatch
):
    asked = re.findall(r'name="precinct" value="(\w+)"', console.get(f"{home}/ask").text)
    assert len(asked) >= 10
    assert not set(asked) & {one.report.precinct for one in day.stored()}
    codes = []
    monkeypatch.setattr("app.web.console.ask.qr_code", codes.append)
    console.get(f"{home}/ask/flyers", precinct=asked)
    assert len(codes) == len(asked)
    form = day.client.get(codes[0]).text
    for name, value in (("ward", asked[0][:2]), ("precinct", asked[0][2:])):
        assert re.search(rf'<input[^>]* name="{name}"[^>]* value="{int(value)}"', form)
    assert console.get(f"{home}/ask/flyers", precinct="nowhere").status_code == 404
