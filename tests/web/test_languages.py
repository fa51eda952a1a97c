import re
import shutil
from html import unescape

import pytest

from app.elections.store import save_results
from app.web import i18n
from app.web.locales import extract
from app.web.locales.extract import forms
from tests.places import small_election
from tests.visitor import public_paths
from tests.voter import problems_in, submit

CATALOGUES = {path.stem: path for path in i18n.LOCALES.glob("*.po")}
UPDATE = "run `python -m app.web.locales.extract`, then translate what it adds"


@pytest.fixture(scope="module")
def source():
    return {message.id for message in extract.source_messages() if message.id}


def placeholders(text):
    """A percent sign that is neither doubled nor a placeholder counts too: it would not format."""
    return set(re.findall(r"%\(\w+\)s|%", text.replace("%%", "")))


@pytest.mark.parametrize("code", sorted({"es", "zh", *CATALOGUES}))
def test_a_catalogue_translates_every_string_and_keeps_its_placeholders(source, code):
    catalogue = extract.read_catalogue(CATALOGUES[code])
    messages = [message for message in catalogue if message.id]
    assert {message.id for message in messages} == source, UPDATE
    assert extract.untranslated(catalogue) == []
    for message in messages:
        for translation in forms(message.string):
            assert placeholders(translation) == placeholders(forms(message.id)[-1]), translation


def test_no_english_is_left_on_any_public_page_in_chinese(site, town):
    """Which finds a string that was never marked. The API's page quotes its English fields."""
    site.open(town.election.with_setup(name="大选"), at="14:00", reports=town.reports)
    pages = {}
    for at in ("14:00", "20:00"):
        site.set_time(at)
        site.refit()
        for path in public_paths(site, "02", but_from=("app.web.console",)):
            response = site.client.get(path, params={"lang": "zh"})
            if "html" in response.headers.get("content-type", "") and path != "/api":
                pages[at, path] = response.text
        with site.database.write() as connection:
            save_results(connection, site.listing.id, town.election, town.results)
    assert len(pages) >= 20

    names = r"English|Español|Jonathan Tannen|Turnout Tracker|Cookie|Atom|JSON|API|CSV|\w+\.csv"
    for page, html in pages.items():
        html = re.sub(r"<(script|pre|code)\b.*?</\1>", "", html, flags=re.DOTALL)
        read_aloud = re.findall(r' (?:aria-label|alt|title|placeholder)="([^"]*)"', html)
        text = unescape(" ".join([re.sub(r"<[^>]*>", " ", html), *read_aloud]))
        assert re.findall(r"[A-Za-z]{3,}", re.sub(names, "", text)) == [], page


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("en", "That time is still to come. It is now 1:47\u202fPM."),
        ("es", "Esa hora todavía no ha llegado. Ahora son las 13:47."),
        ("zh", "还没到这个时间。现在是 13:47。"),
    ],
)
def test_a_refusal_comes_in_the_voters_language_and_on_its_clock(site, code, message):
    site.open(small_election(), at="13:47")
    response = submit(site, path=f"/e/test/report?lang={code}", time="15:00")
    assert problems_in(response) == {"time": message}
    assert f'action="/e/test/report?lang={code}"' in response.text


def test_a_new_language_is_one_file(site, tmp_path, monkeypatch, capsys):
    shutil.copy(CATALOGUES["es"], tmp_path)
    monkeypatch.setattr(extract, "LOCALES", tmp_path)
    extract.main(["pt-BR"])
    assert re.search(r"pt-BR.po: (\d+) of \1 to translate", capsys.readouterr().out)
    new = extract.read_catalogue(tmp_path / "pt-BR.po")
    new["Voter number"].string = "Número de eleitor"
    extract.write_catalogue(tmp_path / "pt-BR.po", new)

    monkeypatch.setattr(i18n, "LOCALES", tmp_path)
    monkeypatch.setattr(i18n, "languages", i18n.languages.__wrapped__)
    page = site.open(small_election()).client.get("/e/test/report?lang=pt-br").text
    assert '<html lang="pt-BR"' in page
    assert "Número de eleitor" in page
    assert "Time you voted" in page
