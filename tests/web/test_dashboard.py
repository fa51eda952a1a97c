import datetime as dt
import html
import re
from dataclasses import replace

import pytest

from app.elections.store import Visibility, save_results
from app.reports.controls import post_notice, set_paused
from app.reports.moderation import Actor, decide, with_ids
from app.reports.report import Report, Standing
from app.web.precision import shown
from tests.places import small_election
from tests.service import Service


def read(site, path="", **query):
    return site.client.get(f"/e/{site.slug}{path}", params=query).raise_for_status().text


def words(page):
    """What a reader sees in the page's main part."""
    main = page[page.index("<main") : page.index("</main>")]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", main)).split())


def organize(site, act, value):
    with site.database.write() as connection:
        act(connection, site.listing, value, Actor("Organizer", "", site.now))
    site.refit()


def steady_reports(election, wards):
    """Half of the usual 400 by 13:00, from each precinct of `wards`."""
    arrived = election.setup.moment(13 * 60)
    return [
        Report(one.id, 13 * 60, 200, arrived) for one in election.precincts if one.ward in wards
    ]


def test_a_place_with_one_ward_lists_its_precincts_instead(site):
    election = small_election({"01": 12})
    site.open(election, at="13:00", reports=steady_reports(election, {"01"}))
    page = words(read(site))
    assert "Turnout by division" in page and "Division 12" in page
    assert "Ward" not in page


def test_a_ward_with_a_name_is_called_by_it(site):
    site.open(small_election({"Old Town": 3, "AB": 3}), at="05:00")
    assert "Find your ward Ward AB Old Town" in words(read(site))


def test_a_day_passes_through_its_four_states(site, town):
    site.open(town.election, at="05:00")
    assert "Upcoming" in words(read(site))
    assert "Polls open at 7:00 AM on Tuesday, November 3, 2026." in words(read(site))
    assert "Polls open at" in words(read(site, "/wards/01"))

    site.set_time("12:00")
    for report in town.reports[:4]:
        site.send(report)
    site.refit()
    waiting = words(read(site))
    assert "too early to estimate" in waiting
    assert "Reports counted 4 A first estimate needs 10" in waiting
    assert "too early to estimate" in words(read(site, "/wards/01"))

    for report in town.reports[4:30]:
        site.send(report)
    site.refit()
    live, total = words(read(site)), site.estimate()["total"]
    for label, figure in (("so far", "so_far"), ("8 PM, in person", "at_close")):
        text = "{estimate:,} 95% interval: {low:,}–{high:,}".format(**shown(total[figure]))
        assert f"{label} {text}" in live
    assert f"About {shown(total['so_far'])['estimate']:,} people have voted in person" in live
    assert "unofficial estimate of in-person voters of all parties" in live
    assert "Where we need reports most" in live

    site.set_time("20:05")
    site.refit()
    closed = words(read(site))
    assert "Polls closed" in closed
    assert "people voted in person" in closed
    assert "so far" not in closed
    assert "Report your voter number" in closed
    site.set_time("12:00", days_later=2)
    assert "Report your voter number" not in words(read(site))


def test_a_day_can_close_with_too_few_reports(site):
    site.open(small_election(), at="21:00")
    assert "too few reports to estimate turnout" in words(read(site))
    assert "too few reports to estimate turnout" in words(read(site, "/wards/5"))


@pytest.mark.parametrize(
    ("ballots", "verdict"),
    [
        (2_000, "has already passed the 2022 general total"),
        (6_200, "is on course to pass the 2022 general total"),
        (50_000, "is on course to fall short of the 2022 general total"),
    ],
)
def test_the_headline_compares_with_a_past_election(site, ballots, verdict):
    election = small_election(compare_with=["2022 general"], ballots_cast={"2022 general": ballots})
    site.open(election, at="13:05", reports=steady_reports(election, election.wards))
    assert verdict in words(read(site))
    assert verdict in words(read(site, "/wards/05"))


def test_without_a_map_the_page_is_complete_and_marks_inferred_wards(site):
    election = small_election()
    site.open(election, at="13:05", reports=steady_reports(election, ("05", "07", "39")))
    page = read(site)
    assert 'id="map"' not in page
    assert "on course for" in words(page)
    assert re.findall(r"Ward (\d+) inferred", words(page)) == ["46"]
    assert re.search(r'id="wanted".*?href="(.*?)"', page, re.S)[1] == "/e/test/report?ward=46"
    assert "Nobody has reported from here" in words(read(site, "/wards/46"))
    assert "Nobody has reported from here" not in words(read(site, "/wards/05"))
    assert not read(site, "/precinct-map").strip()


def test_a_model_with_no_forecast_shows_none(sqlite_url, town):
    with Service(sqlite_url, model="classic") as site:
        site.open(town.election, at="14:00", reports=town.reports)
        for path in ("", "/wards/01"):
            assert "Voted in person so far" in words(read(site, path))
            assert "Forecast" not in words(read(site, path))


def test_mail_ballots_are_shown_and_added(site, town):
    site.open(town.election, at="14:00", reports=town.reports)
    page, estimate = words(read(site)), site.estimate()
    sent, returned = estimate["mail"]["sent"], estimate["mail"]["returned"]
    assert f"Returned {returned:,} Outstanding {sent - returned:,}" in page
    combined = shown(estimate["all_ballots"]["at_close"])["estimate"]
    assert f"Forecast with mail ballots {combined:,}" in page
    share = int(re.search(r"Forecast share of registered voters (\d+)%", page)[1])
    assert share == pytest.approx(100 * combined / estimate["mail"]["registered"], abs=3)


def test_what_the_organizers_do_is_shown(site, town):
    site.open(town.election, at="14:00", reports=town.reports)
    assert "Simulated." in words(read(site))
    assert "Excluded by the organizers 0" in words(read(site))
    assert "/scorecard" not in read(site)

    two = with_ids([one.id for one in site.stored()[:2]])
    with site.database.write() as connection:
        actor = Actor("Organizer", "", site.now)
        decide(connection, site.listing.id, two, Standing.EXCLUDED, actor, "two reports")
    organize(site, post_notice, "Open <b>late</b>, 100%")
    organize(site, set_paused, True)
    assert "Excluded by the organizers 2" in words(read(site))
    for path in ("", "/wards/01"):
        assert "From the organizers: Open <b>late</b>, 100%" in words(read(site, path))
        assert "Updates are paused." in words(read(site, path))

    with site.database.write() as connection:
        save_results(connection, site.listing.id, town.election, town.results)
    site.refit()
    assert f"/e/{site.slug}/scorecard" in read(site)
    assert f"/e/{site.slug}/scorecard" in site.client.get("/elections").text


def test_a_stale_estimate_shows_its_age(site, town):
    site.open(town.election, at="14:00", reports=town.reports)
    assert "delayed" not in words(read(site))
    for time, age in (("14:12", "12 minutes ago"), ("14:13", "13 minutes ago")):
        site.set_time(time)
        assert f"Updates are delayed. These figures were last updated {age}." in words(read(site))
    site.refit()
    assert "delayed" not in words(read(site))


def test_home_leads_to_the_current_election_and_the_list_has_public_ones(site):
    assert "No election is being tracked yet" in site.client.get("/").text
    election = small_election()
    site.open(replace(election.with_setup(name="Old", date=dt.date(2024, 11, 5)), slug="old"))
    site.open(replace(election.with_setup(name="Draft"), slug="d"), visibility=Visibility.DRAFT)
    site.open(replace(election.with_setup(name="Drill"), slug="r"), visibility=Visibility.REHEARSAL)
    assert "Rehearsal. This is a practice run." in words(read(site))
    assert 'content="noindex"' in read(site)
    site.open(election)
    assert site.client.get("/?lang=es").headers["location"] == "/e/test?lang=es"
    listed = re.findall(r"<h2><a [^>]+>(.*?)</a>", site.client.get("/elections").text)
    assert listed == ["Test election", "Old"]


def test_wards_with_odd_names_have_pages(site):
    names = {"North/East": 4, "<i>50%?": 4, "Old Ward": 4, "Șes #1": 4}
    election = small_election(names)
    site.open(election, at="13:05", reports=steady_reports(election, names))
    links = re.findall(r'<th scope="row"[^>]*><a href="(.*?)">', read(site))
    headings = [re.search(r"<h1.*?>(.*?)</h1>", site.client.get(link).text)[1] for link in links]
    assert headings == ["Ward &lt;i&gt;50%?", "North/East", "Old Ward", "Șes #1"]
    missing = site.client.get("/e/test/wards/99")
    assert missing.status_code == 404
    assert "We can’t find that page" in missing.text


def test_a_day_past_midnight_is_drawn_in_order(site):
    election = small_election(polls_open=dt.time(9), polls_close=dt.time(1))
    site.open(election, at="23:30", reports=steady_reports(election, election.wards))
    path = re.search(r'class="line dashed" d="M([\d ]+)"/></svg><svg', read(site))[1]
    across = [int(x) for x in path.split()[::2]]
    assert across == sorted(across)
    assert (across[0], across[-1]) == (906, 1000)


def test_the_map_of_precincts_changes_with_each_batch_even_after_closing(site, town):
    site.open(town.election, at="20:10", reports=town.reports[:100])

    def layer():
        return re.search(r'data-source="(.*?)"', read(site))[1], read(site, "/precinct-map")

    first = layer()
    assert first[1].count("data-id=") == len(town.election.precincts)
    for report in town.reports[100:130]:
        site.send(report)
    site.refit()
    assert layer() == first
    site.set_time("20:45")
    site.post(ward=1, precinct=1, time="19:00", number=200)
    site.refit()
    assert all(new != old for new, old in zip(layer(), first, strict=True))


@pytest.mark.parametrize("language", ["en", "es", "zh"])
def test_no_page_shows_a_placeholder(site, town, language):
    site.open(town.election, at="14:00", reports=town.reports)
    for path in (f"/e/{site.slug}", f"/e/{site.slug}/wards/01", "/about", "/elections", "/none"):
        page = site.client.get(path, params={"lang": language}).text
        assert f'<html lang="{language}"' in page
        assert not re.search(r"%%|%\(|\bNone\b|\bnan\b|[a-z]\.[A-Z]", words(page))


@pytest.mark.parametrize(
    ("day", "has_map"), [("philadelphia-2020-11", True), ("romania-2024-12", False)]
)
def test_first_load_is_at_most_150_kb_and_all_from_here(site, real_day, day, has_map):
    folder = real_day(day)
    site.open(folder.election, at="19:00", reports=folder.reports)
    page = site.client.get(f"/e/{site.slug}")
    assert ('class="shapes"' in page.text) == has_map
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    links = re.findall(r'<(?:script|img|link rel="(?!alt))[^>]*(?:src|href)="(.*?)"', page.text)
    assert len(links) >= 5
    assert all(link.startswith("/static/") for link in links)
    responses = [page, *(site.client.get(link).raise_for_status() for link in links)]
    assert sum(one.num_bytes_downloaded for one in responses) <= 150_000
