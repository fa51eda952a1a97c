"""A folder's list of precincts, from precincts.geojson or precincts.csv."""

from collections import Counter

from app.elections.directory import plain
from app.elections.election import Precinct
from app.errors import InputError
from app.files import limits
from app.files.codes import read_codes
from app.files.table import Table

_LONGEST_ID = 60
_LONGEST_NAME = 200


def checked_precincts(table: Table, precincts: list[Precinct]) -> tuple[Precinct, ...]:
    """One precinct for each row of `table`, each with a ward and an id of its own."""
    if not precincts:
        raise InputError(f"{table.name}: lists no precincts.")
    limits.check_features(len(precincts), 1, table.name)
    rows: dict[str, int] = {}
    wards = usual_spellings([precinct.ward for precinct in precincts])
    checked = []
    for index, precinct in enumerate(precincts):
        for field, text in (("precinct", precinct.id), ("ward", precinct.ward)):
            if not text:
                raise table.error(index, f"the {field} is blank.")
            if len(text) > _LONGEST_ID or not text.isprintable():
                raise table.error(index, f"the {field} must be one line of at most 60 characters.")
        first = rows.setdefault(plain(precinct.id), index)
        if first != index:
            raise table.error(
                index,
                f"precinct {precinct.id!r} is also in {table.row_word} {table.row_numbers[first]}.",
            )
        name = " ".join(precinct.name.replace("\0", "").split())[:_LONGEST_NAME]
        checked.append(Precinct(precinct.id, wards[precinct.ward], name, precinct.boundary))
    return tuple(checked)


def usual_spellings(wards: list[str]) -> dict[str, str]:
    """ "AB" for "ab" or "AB.", if that is how most rows write it."""
    usual: dict[str, str] = {}
    by_use = (ward for ward, _ in Counter(wards).most_common())
    return {
        ward: usual.setdefault(plain(ward).rstrip(".").replace("’", "'"), ward) for ward in by_use
    }


def listed_precincts(table: Table, shapes: list[bytes | None] | None) -> tuple[Precinct, ...]:
    ids, wards = (read_codes(table, table.require(heading)) for heading in ("precinct", "ward"))
    names = table.texts(table.find("name"))
    fields = zip(
        with_lost_zeros(ids, wards), wards, names, shapes or [None] * len(ids), strict=True
    )
    return checked_precincts(table, [Precinct(*one) for one in fields])


def with_lost_zeros(ids: list[str], wards: list[str]) -> list[str]:
    """0507 for 507, when that puts every ward's number at the front of its precincts' ids."""
    if not all(text.isdecimal() for text in (*ids, *wards)):
        return ids
    width, ward_width = max(map(len, ids), default=0), max(map(len, wards), default=0)
    padded = [text.zfill(width) for text in ids]
    pairs = zip(padded, wards, strict=True)
    return padded if all(id_.startswith(ward.zfill(ward_width)) for id_, ward in pairs) else ids
