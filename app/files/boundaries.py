"""An election's precincts, from GeoJSON, a zipped shapefile or a plain list as published."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from app.elections.directory import plain
from app.elections.election import Precinct
from app.elections.setup import Setup
from app.errors import InputError
from app.files import headings
from app.files.codes import read_codes, restored
from app.files.geojson import read_geojson
from app.files.left_out import LeftOut, not_a_precinct, row_text
from app.files.precincts import checked_precincts, with_lost_zeros
from app.files.shapefile import is_shapefile_archive, read_shapefile
from app.files.table import Table, read_table

ONE_WARD = "All"
_NOT_AN_ID = r"object ?id|\bfid\b|global ?id|area|length|perimeter|shape"
_WARD_THEN_REST = re.compile(r"(\w+)[-./ ]\d+\w?|([^\W\d_]{1,3})\d+")


@dataclass(frozen=True)
class PrecinctFile:
    table: Table
    shapes: list[bytes | None]


@dataclass(frozen=True)
class Fields:
    """Which columns hold what. With no ward column, the ward is the start of the id."""

    precinct: int
    ward: int | None = None
    ward_length: int | None = None  # None: up to the id's separator or digits; 0: no wards
    name: int | None = None


@dataclass(frozen=True)
class PrecinctList:
    precincts: tuple[Precinct, ...]
    left_out: list[LeftOut]
    merged: int  # rows that repeated an earlier row's precinct

    @property
    def wards(self) -> int:
        return len({precinct.ward for precinct in self.precincts})


def open_precinct_file(data: bytes, name: str, setup: Setup) -> PrecinctFile:
    if is_shapefile_archive(data, name):
        file = PrecinctFile(*read_shapefile(data, name))
    elif name.casefold().endswith(".shp"):
        raise InputError(f"{name}: zip it together with its .dbf and .prj files.")
    elif name.casefold().endswith("json") or data[:100].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{":
        file = PrecinctFile(*read_geojson(data, name))
    else:
        table = _with_header(read_table(data, name, headings.header_keys(setup)))
        file = PrecinctFile(table, [None] * len(table.rows))
    if not file.table.rows or not file.table.header:
        raise InputError(f"{name}: lists no precincts, or gives them no ids.")
    return file


def suggest_fields(table: Table, setup: Setup, precinct: int | None = None) -> Fields:
    """A guess from headings and cells, around the `precinct` column if that is chosen."""
    columns = range(len(table.header))
    distinct = [len(set(table.texts(column)) - {""}) for column in columns]

    def as_id(column: int) -> tuple[bool, bool, int, int]:
        heading = table.header[column]
        named = headings.names_precinct(heading, setup) and distinct[column] > 1
        longest = max(map(len, table.texts(column)))
        return not headings.says(heading, _NOT_AN_ID), named, distinct[column], -longest

    if precinct is None:
        precinct = max(columns, key=as_id)
    others = [column for column in columns if column != precinct and distinct[column]]
    wards = [column for column in others if headings.names_ward(table.header[column], setup)]
    ward = min(wards, key=lambda column: distinct[column], default=None)
    names = (
        column
        for column in others
        if column != ward
        and headings.says(table.header[column], r"\bname")
        and distinct[column] > distinct[precinct] / 2
    )
    codes = dict.fromkeys(restored(table.texts(precinct)))
    ids = [code for code in codes if not not_a_precinct(code, table.header[precinct])]
    length = None if ward is not None else _ward_length(ids)
    return Fields(precinct, ward, length, next(names, None))


def read_precincts(file: PrecinctFile, fields: Fields) -> PrecinctList:
    """The file's precincts. Rows with the same precinct are one, with their shapes joined."""
    table = file.table
    reasons = _not_precincts(file, fields)
    kept = [index for index, reason in enumerate(reasons) if not reason]
    listed = table.only(kept)
    ids, wards = _ids_and_wards(listed, fields)
    groups: dict[str, list[int]] = defaultdict(list)
    for position, precinct_id in enumerate(ids):
        groups[plain(precinct_id)].append(position)
    names = listed.texts(fields.name)
    precincts = [
        Precinct(
            ids[rows[0]],
            wards[rows[0]],
            names[rows[0]],
            _joined([file.shapes[kept[row]] for row in rows]),
        )
        for rows in groups.values()
    ]
    left_out = [
        LeftOut(table.row_numbers[index], row_text(table.rows[index]), reason)
        for index, reason in enumerate(reasons)
        if reason
    ]
    firsts = listed.only([rows[0] for rows in groups.values()])
    return PrecinctList(checked_precincts(firsts, precincts), left_out, len(ids) - len(groups))


def _with_header(table: Table) -> Table:
    """A bare list starts with a precinct, not with headings."""
    if not any(re.fullmatch(r"[^\W\d_]{0,3}[\d\-./ ]+\w?", cell) for cell in table.header[:2]):
        return table
    first = table.row_numbers[0] - 1 if table.rows else 1
    return replace(
        table,
        header=[""] * len(table.header),
        rows=[table.header, *table.rows],
        row_numbers=[first, *table.row_numbers],
    )


def _ward_length(ids: list[str]) -> int | None:
    if sum(_WARD_THEN_REST.fullmatch(text) is not None for text in ids) > 0.9 * len(ids):
        return None
    numbers = [text for text in ids if text.isdecimal()]
    longest = max(map(len, numbers), default=0)
    if len(numbers) < 0.9 * len(ids) or longest < 4:
        return 0
    return longest - 2 if longest == 4 else longest - 3


def _not_precincts(file: PrecinctFile, fields: Fields) -> list[str]:
    """Why each row is not a precinct, or "" where it is one."""
    codes, heading = file.table.texts(fields.precinct), file.table.header[fields.precinct]
    wordy = [re.search(r"[^\W\d_]{3}", code) is not None for code in codes]
    mostly_codes = sum(wordy) < len(codes) / 4
    reasons = []
    for code, has_words, shape in zip(codes, wordy, file.shapes, strict=True):
        if reason := not_a_precinct(code, heading):
            reasons.append(reason)
        else:
            reasons.append("unlike the other ids" * (has_words and mostly_codes and not shape))
    return reasons


def _ids_and_wards(table: Table, fields: Fields) -> tuple[list[str], list[str]]:
    ids = read_codes(table, fields.precinct)
    if fields.ward is None:
        if fields.ward_length and all(text.isdecimal() for text in ids):
            ids = _padded(ids)
        return ids, [_ward_in(text, fields.ward_length) for text in ids]
    wards = read_codes(table, fields.ward)
    if len(set(zip(map(plain, ids), map(plain, wards), strict=True))) > len(set(map(plain, ids))):
        # Numbers start again in each ward, so the id needs both.
        wards, ids = _padded(wards), _padded(ids)
        joint = "" if all(text.isdecimal() for text in (*wards, *ids)) else "-"
        return [joint.join(pair) for pair in zip(wards, ids, strict=True)], wards
    ids, padded = with_lost_zeros(ids, wards), _padded(wards)
    return ids, padded if all(map(str.startswith, ids, padded)) else wards


def _padded(texts: list[str]) -> list[str]:
    width = max((len(text) for text in texts if text.isdecimal()), default=0)
    return [text.zfill(width) if text.isdecimal() else text for text in texts]


def _ward_in(precinct_id: str, length: int | None) -> str:
    if length is not None:
        return precinct_id[:length] or ONE_WARD
    match = _WARD_THEN_REST.fullmatch(precinct_id)
    return (match[1] or match[2]) if match else ONE_WARD


def _joined(shapes: list[bytes | None]) -> bytes | None:
    present = [shape for shape in shapes if shape]
    if len(present) < 2:
        return present[0] if present else None
    import shapely

    from app.files.redrawn import valid_shapes

    whole = shapely.union_all(valid_shapes(present))
    return None if whole.is_empty else whole.wkb
