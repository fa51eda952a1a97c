import pytest

from tests.organizer import Console


@pytest.fixture
def day(site, town):
    """The town at 3 p.m., on SQLite."""
    return site.open(town.election, "15:00", town.reports)


@pytest.fixture
def console(day):
    return Console(day)


@pytest.fixture
def home(town):
    return f"/console/e/{town.election.slug}"
