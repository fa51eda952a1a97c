"""Zipped shapefiles, read from memory: nothing that an archive names is ever opened."""

import codecs
import io
import warnings
import zipfile
from itertools import islice
from pathlib import PurePosixPath

from app.errors import InputError
from app.files import limits
from app.files.geojson import shapes_in_degrees
from app.files.table import Table
from app.files.workbook import cell_text


def is_shapefile_archive(data: bytes, name: str) -> bool:
    """Whether this is a zip file other than a workbook."""
    return limits.is_archive(data) and (
        "[Content_Types].xml" not in limits.open_archive(data, name).namelist()
    )


def read_shapefile(data: bytes, name: str) -> tuple[Table, list[bytes | None]]:
    """The features' attributes, a row each, and their shapes."""
    import shapefile  # type: ignore[import-untyped]

    parts = _parts(limits.open_archive(data, name), name)
    try:
        with warnings.catch_warnings(action="ignore"):
            attributes = shapefile.DbfReader(
                io.BytesIO(parts[".dbf"]), encoding=_encoding(parts), encodingErrors="replace"
            )
            header = [field.name for field in attributes.data_fields]
            limits.check_features(len(attributes), len(header), name)
            shapes = shapefile.ShpReader(io.BytesIO(parts[".shp"])).iterShapes()
            features = [
                (list(map(cell_text, record)), shape and shape.points and shape.__geo_interface__)
                for record, shape in zip(
                    attributes.iterRecords(deleted_as_None=True),
                    islice(shapes, len(attributes) + 1),
                    strict=True,
                )
                if record is not None
            ]
    except InputError:
        raise
    except Exception:  # pyshp has no single error type for a damaged file
        raise InputError(f"{name}: its shapefile is damaged. Download it again.") from None
    numbers = list(range(1, len(features) + 1))
    table = Table(name, header, [row for row, _ in features], numbers, row_word="feature")
    projection = parts.get(".prj", b"").decode("utf-8-sig", errors="replace").strip()
    return table, shapes_in_degrees(table, [shape or None for _, shape in features], projection)


def _parts(archive: zipfile.ZipFile, name: str) -> dict[str, bytes]:
    """The files of the archive's one shapefile, by suffix."""
    members = {
        PurePosixPath(member.filename.casefold()): member
        for member in archive.infolist()
        if not PurePosixPath(member.filename).name.startswith("._")  # macOS's side files
    }
    layers = [path for path in members if path.suffix == ".shp"]
    if len(layers) != 1:
        raise InputError(
            f"{name}: holds {len(layers)} shapefiles. Zip the .shp, .dbf and .prj files of the "
            "precincts alone. Unzip any other kind of file first."
        )
    if layers[0].with_suffix(".dbf") not in members:
        raise InputError(f"{name}: the shapefile's .dbf file, which holds the ids, is missing.")
    wanted = (layers[0].with_suffix(suffix) for suffix in (".shp", ".dbf", ".prj", ".cpg"))
    return {
        path.suffix: limits.unpacked(archive, members[path], name)
        for path in wanted
        if path in members
    }


def _encoding(parts: dict[str, bytes]) -> str:
    try:
        return codecs.lookup(parts[".cpg"].decode().strip().removeprefix("ANSI ")).name
    except (LookupError, ValueError):
        return "utf-8"
