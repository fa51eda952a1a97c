"""Simulated cities and election days, for the demo, rehearsals, tests and benchmarks.

This is a story about voters, and shares no code or constants with the estimators: that is what
makes their coverage on it worth measuring.
"""

from model.simulate.city import City, simulate_city
from model.simulate.day import SCENARIOS, Day, Scenario, simulate_day

__all__ = ["SCENARIOS", "City", "Day", "Scenario", "simulate_city", "simulate_day"]
