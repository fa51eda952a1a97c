"""Estimates as bytes: named arrays in a NumPy archive, with the document beside them."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.estimates.document import Document
from app.estimates.estimate import Estimate, Race
from app.packing import pack, unpack
from model.arrays import IntArray
from model.fit import Band, Counts, ReportChecks

_LEVELS = ("city", "wards", "precincts")


@dataclass(frozen=True, eq=False)
class Inspection:
    """The latest estimate as an organizer sees it: exact, and report by report."""

    document: Document
    report_ids: IntArray  # ascending
    checks: ReportChecks  # follows report_ids; an uncounted one's are as if it alone counted
    ask_next: list[tuple[str, float]]  # precinct id, and the interval's width after it against now


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What a scorecard needs of an estimate. Arrays follow the document's wards and precincts."""

    document: Document
    at_close: Counts | None
    races: tuple[Race, ...]

    @classmethod
    def of(cls, estimate: Estimate) -> "Snapshot":
        at_close = estimate.fit.at_close if estimate.fit else None
        return cls(estimate.document, at_close, estimate.races)


def _archive(notes: object, arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    small = {
        name: array.astype(np.float32) if array.dtype == np.float64 else array
        for name, array in arrays.items()
    }
    np.savez(buffer, notes=np.frombuffer(pack(notes), np.uint8), **small)
    return buffer.getvalue()


def _opened(content: bytes) -> tuple[Any, dict[str, Any]]:
    with np.load(io.BytesIO(content)) as archive:
        arrays = {
            name: array.astype(np.float64) if array.dtype == np.float32 else array
            for name, array in archive.items()
        }
    return unpack(arrays.pop("notes").tobytes()), arrays


def pack_inspection(inspection: Inspection) -> bytes:
    return _archive(
        {"document": inspection.document, "ask_next": inspection.ask_next},
        {"report_ids": inspection.report_ids, **vars(inspection.checks)},
    )


def unpack_inspection(content: bytes) -> Inspection:
    notes, arrays = _opened(content)
    ask_next = [(precinct, width) for precinct, width in notes["ask_next"]]
    return Inspection(notes["document"], arrays.pop("report_ids"), ReportChecks(**arrays), ask_next)


def pack_snapshot(snapshot: Snapshot) -> bytes:
    arrays: dict[str, Any] = {}
    if snapshot.at_close is not None:
        arrays["ward_replicates"] = snapshot.at_close.ward_replicates
        for level in _LEVELS:
            band = getattr(snapshot.at_close, level)
            arrays[level] = np.vstack([band.estimate, band.quantiles])
    for index, race in enumerate(snapshot.races):
        arrays |= {f"needed_{index}": race.in_person_needed, f"chance_{index}": race.chance}
    races = [race.election for race in snapshot.races]
    return _archive({"document": snapshot.document, "races": races}, arrays)


def unpack_snapshot(content: bytes) -> Snapshot:
    notes, arrays = _opened(content)
    at_close = None
    if "ward_replicates" in arrays:
        city, wards, precincts = (Band(arrays[name][0], arrays[name][1:]) for name in _LEVELS)
        at_close = Counts(city, wards, precincts, arrays["ward_replicates"])
    races = tuple(
        Race(label, arrays[f"needed_{index}"], arrays[f"chance_{index}"])
        for index, label in enumerate(notes["races"])
    )
    return Snapshot(notes["document"], at_close, races)
