import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw

from app.elections.store import Visibility
from app.estimates.document import LiveDocument
from app.web.precision import shown
from app.web.press import lettering

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture
def live(site, town):
    return site.open(town.election, at="14:00", reports=town.reports)


def get(site, tail, **options):
    return site.client.get(f"/e/{site.slug}/{tail}", **options)


def rows(site, name):
    return list(csv.DictReader(io.StringIO(get(site, f"{name}.csv").text)))


def entries(site):
    feed = ElementTree.fromstring(get(site, "feed.atom").content)
    return {
        entry.findtext("id", None, ATOM): entry.findtext("title", None, ATOM)
        for entry in feed.findall("entry", ATOM)
    }


def play(site, *times):
    for time in times:
        site.set_time(time)
        site.refit()


def test_spreadsheets_hold_the_published_figures(live):
    play(live, "14:05")
    estimate = live.estimate()
    for name in ("wards", "precincts"):
        assert [(int(row["so_far"]), int(row["at_close_high"])) for row in rows(live, name)] == [
            (one["so_far"]["estimate"], one["at_close"]["high"]) for one in estimate[name]
        ]
    assert (
        sum(int(row["mail_returned"]) for row in rows(live, "wards"))
        == estimate["mail"]["returned"]
    )
    history = rows(live, "history")
    assert [row["as_of"][11:16] for row in history] == ["14:00", "14:05"]
    assert int(history[-1]["so_far_low"]) == estimate["total"]["so_far"]["low"]


def test_a_name_cannot_run_as_a_formula(site, town):
    named = tuple(replace(one, name="=1+1") for one in town.election.precincts)
    site.open(replace(town.election, precincts=named), at="14:00", reports=town.reports)
    assert {row["name"] for row in rows(site, "precincts")} == {"'=1+1"}


def test_the_feed_posts_hourly_and_never_rewrites_a_post(live, town):
    play(live, "14:01", "14:30", "14:59", "15:00")
    early = entries(live)
    live.post(ward=2, precinct=3, number=300)
    play(live, "15:00", "15:01", "15:40", "20:00")
    later = entries(live)
    assert (len(early), len(later)) == (1, 3)
    assert early.items() < later.items()
    assert all("95% interval" in title and len(title) <= 250 for title in later.values())
    assert "Polls have closed" in next(iter(later.values()))
    live.post(ward=4, precinct=1, time="19:00", number=300)
    play(live, "20:30")
    assert entries(live).keys() == later.keys()


def test_everything_answers_before_there_is_an_estimate(site, town):
    site.open(town.election.with_setup(name="Tom & <Jerry>"), at="06:00")
    assert (entries(site), rows(site, "wards"), rows(site, "history")) == ({}, [], [])
    for tail in ("widget", "press", "share.png"):
        response = get(site, tail)
        assert response.status_code == 200
        assert b"<Jerry>" not in response.content


@pytest.fixture
def written(monkeypatch):
    """Each text drawn on an image, with its font."""
    texts, draw = {}, ImageDraw.ImageDraw.text

    def record(pen, at, text, fill, font, anchor):
        texts[text] = font
        draw(pen, at, text, fill, font, anchor)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", record)
    return texts


def test_the_share_image_gives_the_interval(live, written):
    image = Image.open(io.BytesIO(get(live, "share.png").content))
    so_far = shown(live.estimate()["total"]["so_far"])
    assert (image.format, image.size) == ("PNG", (1200, 630))
    assert f"95% interval: {so_far['low']:,} to {so_far['high']:,}" in written
    with_mail = shown(live.estimate()["all_ballots"]["so_far"])["estimate"]
    assert f"Including mail ballots: about {with_mail:,} so far" in written
    assert "Simulated: these figures are not real" in written


@pytest.mark.parametrize("code", ["es", "zh"])
def test_the_share_image_draws_only_characters_that_its_fonts_have(live, written, code):
    """By the font files' own tables, whichever fonts this machine has."""
    get(live, "share.png", params={"lang": code})
    assert len(written) > 5
    for text, font in written.items():
        with TTFont(font.path, fontNumber=font.index, lazy=True) as file:
            assert set(map(ord, text)) <= file.getBestCmap().keys(), text


def test_without_a_font_for_it_a_text_is_replaced_rather_than_boxed(
    site, town, written, monkeypatch
):
    faces = lettering._faces
    monkeypatch.setattr(lettering, "_faces", lambda bold: faces(bold)[:1])
    site.open(town.election.with_setup(name="费城大选"), at="14:00", reports=town.reports)
    get(site, "share.png", params={"lang": "zh"})
    assert {"November 3, 2026", "Live turnout"} <= written.keys()
    assert all(written.values())


def test_the_widget_alone_can_be_framed(live):
    framable = [
        tail
        for tail in ("widget", "press", "report", "share.png")
        if "frame-ancestors 'none'" not in get(live, tail).headers["content-security-policy"]
    ]
    assert framable == ["widget"]


def test_reads_are_open_to_other_origins_and_writes_are_not(live):
    root = "/api/v1/elections"
    for path in (root, f"{root}/{live.slug}/history", f"{root}/{live.slug}/estimate"):
        assert live.client.get(path).headers["access-control-allow-origin"] == "*"
        assert "If-None-Match" in live.client.options(path).headers["access-control-allow-headers"]
    assert live.client.options(f"{root}/{live.slug}/submissions").status_code == 405


def test_the_api_lists_public_elections_and_their_history(live, town):
    total = live.estimate()["total"]
    history = live.client.get(f"/api/v1/elections/{live.slug}/history").json()["history"]
    assert [one["total"] for one in history] == [total]
    for visibility in (Visibility.DRAFT, Visibility.REHEARSAL):
        live.open(replace(town.election, slug=visibility.value), "14:00", visibility=visibility)
    (listed,) = live.client.get("/api/v1/elections").json()["elections"]
    assert (listed["election"], listed["total"]) == (town.election.slug, total)


def test_every_field_and_route_is_documented(site):
    page = site.client.get("/api").text
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    on_page = ", ".join(re.findall(r"<dt><code>(.*?)</code>", page)).split(", ")
    for field in LiveDocument.__annotations__:
        assert field in on_page
        assert f"`{field}`" in manual
    for path in site.client.get("/api/v1/openapi.json").json()["paths"]:
        assert path in page
        assert path in manual
