import datetime as dt
import functools
import os
import shutil
from pathlib import Path

# Before numpy loads: tests run side by side.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from tests.postgres import Postgres, postgres_programs

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SCREENS = {"phone": {"width": 375, "height": 740}, "desktop": {"width": 1280, "height": 900}}


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch):
    """No test may reach the database that the developer's shell names."""
    for name in [name for name in os.environ if name.startswith("TURNOUT_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "elections").is_dir():
        pytest.skip("the real election days are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def real_day(shared):
    """real_day("philadelphia-2018-05") is that folder, read once."""
    from app.files.folder import read_folder

    return functools.cache(lambda name: read_folder(shared / "elections" / name))


@pytest.fixture(scope="session")
def town():
    """A small simulated place and its day: .election, .reports and .results."""
    from app.replay.simulated import simulated_city

    return simulated_city(dt.date(2026, 11, 3), precincts=96, wards=8, reports=200)


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres(durable=False) as server:
        yield server


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'turnout.db'}"


@pytest.fixture
def postgresql_url(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def database(database_url):
    from app.db import open_database

    database = open_database(database_url)
    yield database
    database.close()


@pytest.fixture
def service(database_url):
    """The site, on each database in turn."""
    from tests.service import Service

    with Service(database_url) as running:
        yield running


@pytest.fixture
def site(sqlite_url):
    """The site on SQLite alone, for tests of pages rather than of storage."""
    from tests.service import Service

    with Service(sqlite_url) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser):
    """new_page("phone", java_script_enabled=False): a page in a browser profile of its own."""
    contexts = []

    def open_page(screen="desktop", **options):
        contexts.append(
            browser.new_context(viewport=SCREENS[screen], has_touch=screen == "phone", **options)
        )
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(params=SCREENS)
def page(request, new_page):
    """A page at each width in turn."""
    return new_page(request.param)
