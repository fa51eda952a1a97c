"""An election's precincts, from GeoJSON, a zipped shapefile or a plain list as published."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from app.elections.directory import plain
from app.elections.election import Precinct
from app.elections.setup import Setup
from app.errors import InputError
from app.files import headings
from app.files.codes import bare_numbers, read_codes, restored
from app.files.geojson import read_geojson
from app.files.left_out import LeftOut, not_a_precinct, row_text
from app.files.precincts import checked_precincts, usual_spellings, with_lost_zeros
from app.files.shapefile import is_shapefile_archive, read_shapefile
from app.files.table import Table, read_table

ONE_WARD = "All"
_NOT_AN_ID = r"object ?id|\bfid\b|global ?id|area|length|perimeter|shape"
_JUST_A_NUMBER = re.compile(r"#|no\.?|nr\.?|num(ber)?|id|code", re.I)
_CODE = re.compile(r"(?=.*\d)[^\W\d_]{0,3}[\d\-./ ]+\w?")
_NEARLY_ALL = 0.9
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
    joined: dict[str, list[int]]  # the rows of each precinct that has several, by its id

    @property
    def wards(self) -> int:
        return len({precinct.ward for precinct in self.precincts})

    @property
    def repeats(self) -> int:
        return sum(len(rows) - 1 for rows in self.joined.values())

    @property
    def joining_warning(self) -> str:
        """A map often draws a precinct in pieces. In a list, repeats hint at the wrong id."""
        if not self.joined or any(precinct.boundary for precinct in self.precincts):
            return ""
        id_, rows = next(iter(self.joined.items()))
        return (
            f"{len(self.precincts) + self.repeats:,} rows were joined into "
            f"{len(self.precincts):,} precincts, as their ids repeat: rows {rows[0]} and {rows[1]} "
            f"are both “{id_}”. If each row is a precinct, choose another column as the id or ward."
        )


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
    if precinct is None:
        precinct = _id_column(table, setup, distinct)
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
    length = None if ward is not None else _ward_length(_without_shared_words(ids))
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
    joined = {
        ids[rows[0]]: [listed.row_numbers[row] for row in rows]
        for rows in groups.values()
        if rows[1:]
    }
    return PrecinctList(checked_precincts(firsts, precincts), left_out, joined)


def _id_column(table: Table, setup: Setup, distinct: list[int]) -> int:
    """Of the columns headed like an id, one that tells the rows apart, with the ward's help."""
    header, columns = table.header, range(len(table.header))
    possible = [c for c in columns if not headings.says(header[c], _NOT_AN_ID)] or list(columns)
    varied = [column for column in possible if distinct[column] > 1]
    named = [c for c in varied if headings.names_precinct(header[c], setup)]
    surely = [c for c in named if headings.names_precinct_itself(header[c], setup)]
    if not surely:
        surely = [column for column in varied if _JUST_A_NUMBER.fullmatch(header[column])]
        named += surely
    if not named:
        return max(possible, key=lambda c: (distinct[c], -max(map(len, table.texts(c)))))
    wards = [c for c in columns if distinct[c] and headings.names_ward(header[c], setup)]
    ward_cells = table.texts(min(wards, key=lambda column: distinct[column], default=None))
    cells = {column: table.texts(column) for column in named}
    told_apart = {c: len(set(zip(ward_cells, cells[c], strict=True))) for c in named}

    def as_id(column: int) -> tuple[int, ...]:
        identifies = told_apart[column] >= _NEARLY_ALL * max(told_apart.values())
        codes = set(cells[column])
        wordy = sum(map(_has_words, codes - bare_numbers(codes).keys()))
        sizes = told_apart[column], distinct[column], -max(map(len, codes))
        return identifies, column in surely, wordy < len(codes) / 2, *sizes

    return max(named, key=as_id)


def _has_words(code: str) -> bool:
    return re.search(r"[^\W\d_]{3}", code) is not None


def _without_shared_words(ids: list[str]) -> list[str]:
    """A word that starts every id is neither a ward nor for typing. Nor is "Precinct", on most."""
    bare = bare_numbers(ids)
    if bare.keys() == set(ids) or all(map(headings.starts_with_precinct, bare)):
        return [bare.get(text, text) for text in ids]
    return ids


def _with_header(table: Table) -> Table:
    """A bare list starts with a precinct, not with headings."""
    coded = any(_CODE.fullmatch(cell) for cell in table.header[:2])
    if not coded and table.header[0] not in bare_numbers([table.header[0], *table.texts(0)]):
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
    wordy = list(map(_has_words, codes))
    mostly_codes = sum(wordy) < len(codes) / 4
    reasons = []
    wards = file.table.texts(fields.ward)
    for code, ward, has_words, shape in zip(codes, wards, wordy, file.shapes, strict=True):
        if reason := not_a_precinct(code, heading):
            reasons.append(reason)
        elif headings.says(ward, r"\b(sub)?totals?\b") and not shape:
            reasons.append("a total")
        else:
            reasons.append("unlike the other ids" * (has_words and mostly_codes and not shape))
    return reasons


def _ids_and_wards(table: Table, fields: Fields) -> tuple[list[str], list[str]]:
    ids = _without_shared_words(read_codes(table, fields.precinct))
    if fields.ward is None:
        if fields.ward_length and all(text.isdecimal() for text in ids):
            ids = _padded(ids)
        return ids, [_ward_in(text, fields.ward_length) for text in ids]
    wards = read_codes(table, fields.ward)
    wards = list(map(usual_spellings(wards).__getitem__, wards))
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
