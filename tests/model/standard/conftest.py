import numpy as np
import pytest

from model import standard
from model.simulate import simulate_city, simulate_day


@pytest.fixture(scope="package")
def place():
    return simulate_city(np.random.default_rng(0), precincts=240, wards=12).place


@pytest.fixture(scope="package")
def day(place):
    return simulate_day(np.random.default_rng(1), place, 500)


@pytest.fixture(scope="package")
def refit(place):
    return standard.prepare(place)
