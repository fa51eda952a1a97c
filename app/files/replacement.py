"""Replacing an election's precincts: what is carried across, and what would be lost."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from app.elections.directory import plain
from app.elections.election import Election, Mail, PastTurnout, Precinct, Results
from app.files.layout import ROLE_NAMES, ROLLS
from app.files.redrawn import Crosswalk
from model.arrays import FloatArray


@dataclass(frozen=True)
class Loss:
    what: str
    lost: int
    total: int


@dataclass(frozen=True)
class Replacement:
    election: Election  # on the new precincts, as are the results
    results: Results | None
    renamed: dict[str, str]  # the new names of wards that have gone
    losses: list[Loss]
    losers: list[str]  # the ids of the old precincts that the losses are from

    @classmethod
    def of(
        cls, old: Election, precincts: tuple[Precinct, ...], results: Results | None = None
    ) -> Self:
        crosswalk = Crosswalk.between(old.precincts, precincts)
        carry = crosswalk.carry
        new = replace(
            old,
            precincts=precincts,
            mail=Mail(*map(carry, vars(old.mail).values())),
            history={
                label: PastTurnout(carry(past.turnout), carry(past.mail))
                for label, past in old.history.items()
            },
        )
        losses, losing = [], np.zeros(len(old.precincts), dtype=bool)
        for what, counts in _counts(old, results).items():
            dropped = crosswalk.dropped(counts)
            if lost := round(dropped.sum()):
                losses.append(Loss(what, lost, round(np.nansum(counts))))
                losing |= dropped > 0
        if old.has_map and not new.has_map:
            mapped = sum(bool(precinct.boundary) for precinct in old.precincts)
            losses.append(Loss("Boundaries on the map", mapped, mapped))
        if results:
            hourly = {minute: carry(counts) for minute, counts in results.hourly.items()}
            results = Results(carry(results.turnout), hourly)
        losers = [old.precincts[index].id for index in np.flatnonzero(losing)]
        return cls(new, results, _renamed(old, new, crosswalk), losses, losers)


def _counts(election: Election, results: Results | None) -> dict[str, FloatArray]:
    counts = {f"Ballots in {label}": past.turnout for label, past in election.history.items()}
    counts |= zip(map(ROLE_NAMES.__getitem__, ROLLS), vars(election.mail).values(), strict=True)
    return counts | ({"Certified results": results.turnout} if results else {})


def _renamed(old: Election, new: Election, crosswalk: Crosswalk) -> dict[str, str]:
    heirs: dict[str, set[str]] = defaultdict(set)
    for giver, taker in zip(crosswalk.old, crosswalk.new, strict=True):
        heirs[old.precincts[giver].ward].add(new.precincts[taker].ward)
    kept = set(map(plain, new.wards))
    gone = (ward for ward in old.wards if plain(ward) not in kept)
    return {ward: min(heirs[ward]) for ward in gone if len(heirs[ward]) == 1}
