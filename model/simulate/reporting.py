"""How voters report: unevenly, mostly early, with rounded times, late, and with typos."""

import math
from dataclasses import dataclass

import numpy as np

from model.arrays import BoolArray, FloatArray, IntArray
from model.inputs import Reports

# How many minutes people round the time to, and how many of them do.
ROUNDING = {1: 0.4, 5: 0.35, 15: 0.17, 30: 0.08}
# Over the day, voters grow this much less likely to report, in logs: half report by 10:30.
FADING_INTEREST = 1.5


@dataclass(frozen=True, eq=False)
class Polls:
    """The truth at every polling place, from which any number of reports can be drawn."""

    hours: FloatArray
    voted: IntArray  # (precincts, hours): how many had voted by then
    reach: FloatArray  # how likely each precinct's voters are to report, relative to others

    def count_by(self, hour: float) -> FloatArray:
        step = float(np.interp(hour, self.hours, np.arange(len(self.hours))))
        earlier, later = self.voted[:, math.floor(step)], self.voted[:, math.ceil(step)]
        return np.round(earlier + step % 1 * (later - earlier)).astype(np.float64)

    def crowd(self, rng: np.random.Generator, count: int, by: float = np.inf) -> Reports:
        """Reports from `count` different people of the usual crowd, who voted by the hour `by`."""
        arrivals = np.diff(self.voted, axis=1)
        interest = np.exp(-FADING_INTEREST * np.linspace(0, 1, arrivals.shape[1]))
        weight = np.outer(self.reach, interest * (self.hours[1:] <= by))
        eagerness = np.repeat(weight.ravel(), arrivals.ravel())  # one per voter
        count = min(count, int(np.count_nonzero(eagerness)))
        if count == 0:
            return self._reports(rng, np.empty(0, np.int64))
        chosen = rng.choice(len(eagerness), count, replace=False, p=eagerness / eagerness.sum())
        return self._reports(rng, chosen)

    def ask(self, rng: np.random.Generator, precincts: IntArray, hour: float) -> Reports:
        """A report from the last person to vote by `hour` in each of `precincts`, if any has."""
        number = self.count_by(hour)[precincts].astype(np.int64)
        first_voter = np.cumsum(self.voted[:, -1]) - self.voted[:, -1]
        return self._reports(rng, (first_voter[precincts] + number - 1)[number > 0], latest=hour)

    def _reports(
        self, rng: np.random.Generator, voters: IntArray, latest: float = np.inf
    ) -> Reports:
        """Reports from `voters`, who are counted off by precinct and then by time."""
        arrivals = np.diff(self.voted, axis=1)
        counted = np.cumsum(arrivals)
        cell = np.searchsorted(counted, voters, side="right")
        precinct, step = np.divmod(cell, arrivals.shape[1])
        company = arrivals[precinct, step]
        ahead = voters - (counted[cell] - company)
        within = (ahead + rng.random(len(voters))) / company
        hour = np.interp(step + within, np.arange(len(self.hours)), self.hours)

        unit = rng.choice(list(ROUNDING), len(voters), p=list(ROUNDING.values()))
        stated = np.round(hour * 60 / unit) * unit / 60
        stated = np.clip(stated, self.hours[0], min(latest, self.hours[-1]))
        number = self.voted[precinct, step] + ahead + 1.0
        order = np.argsort(stated, kind="stable")
        return Reports(precinct[order], stated[order], number[order], np.zeros(len(voters), bool))


def mistype(
    rng: np.random.Generator, reports: Reports, rate: float, ward: IntArray
) -> tuple[Reports, BoolArray]:
    """Spoil about `rate` of the reports, and say which."""
    precinct, number = reports.precinct.copy(), reports.number.copy()
    for row in np.flatnonzero(rng.random(len(reports)) < rate):
        digits = str(int(number[row]))
        match rng.integers(5):
            case 0:
                number[row] = int(digits + digits[-1])
            case 1:
                number[row] = int(digits[:-1] or "1")
            case 2:
                number[row] = int(digits[::-1])
            case 3:
                number[row] = rng.integers(1, 1000)
            case _:
                precinct[row] = rng.choice(np.flatnonzero(ward == ward[precinct[row]]))
    wrong = (precinct != reports.precinct) | (number != reports.number)
    return Reports(precinct, reports.hour, number, reports.vouched), wrong


def sending_delay(rng: np.random.Generator, count: int) -> FloatArray:
    """Most send from the polling place; three in ten are over an hour late."""
    later = rng.random(count) < 0.4
    return np.where(later, rng.lognormal(np.log(1.8), 0.8, count), rng.exponential(0.1, count))
