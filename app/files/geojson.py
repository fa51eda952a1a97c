"""GeoJSON boundaries, in and out. Shapes travel as WKB in longitude and latitude."""

import struct
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson

from app.elections.election import Precinct
from app.errors import InputError
from app.files import limits
from app.files.table import Table
from app.files.workbook import cell_text

_WKB_POLYGON, _WKB_MULTIPOLYGON = 3, 6


def read_geojson(data: bytes, name: str) -> tuple[Table, list[bytes | None]]:
    """The features' properties, a row each, and their shapes."""
    try:
        document = orjson.loads(limits.as_text(data, name))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    features = document.get("features") if isinstance(document, dict) else None
    if not isinstance(features, list) or not all(isinstance(one, dict) for one in features):
        raise InputError(f"{name}: not a GeoJSON FeatureCollection.")
    properties = [p if isinstance(p := one.get("properties"), dict) else {} for one in features]
    header = list(dict.fromkeys(chain.from_iterable(properties)))
    limits.check_features(len(features), len(header), name)
    rows = [[cell_text(one.get(key)) for key in header] for one in properties]
    table = Table(name, header, rows, list(range(1, len(rows) + 1)), row_word="feature")
    geometries = [feature.get("geometry") for feature in features]
    return table, shapes_in_degrees(table, geometries, _projection(document))


def shapes_in_degrees(table: Table, geometries: list[Any], projection: str) -> list[bytes | None]:
    """The GeoJSON geometry of each row of `table`, as WKB."""
    shapes = []
    for index, geometry in enumerate(geometries):
        try:
            shapes.append(_wkb(geometry, in_degrees=not projection))
        except _NotDegrees:
            raise table.error(
                index,
                "not in longitude and latitude, and no projection is named "
                "(a shapefile names it in its .prj file).",
            ) from None
        except (TypeError, ValueError, LookupError, OverflowError):
            raise table.error(index, "its geometry is not a well-formed polygon.") from None
    if projection:
        from app.files.projection import to_degrees

        return to_degrees(shapes, projection, table.name)
    return shapes


def precincts_geojson(precincts: Sequence[Precinct]) -> str:
    import shapely

    features = [
        {
            "type": "Feature",
            "properties": {"precinct": one.id, "ward": one.ward, "name": one.name},
            "geometry": one.boundary and shapely.from_wkb(one.boundary).__geo_interface__,
        }
        for one in precincts
    ]
    return orjson.dumps({"type": "FeatureCollection", "features": features}).decode()


def _projection(document: dict[str, Any]) -> str:
    """The "crs" member of older GeoJSON, or "" for longitude and latitude."""
    try:
        crs = str(document["crs"]["properties"]["name"])
    except (TypeError, LookupError):
        return ""
    return "" if crs.endswith(("CRS84", ":4326")) else crs


class _NotDegrees(Exception):
    pass


def _wkb(geometry: Any, in_degrees: bool) -> bytes | None:
    """Packed by hand, several times faster than a geometry library is at reading GeoJSON."""
    if geometry is None:
        return None
    if geometry["type"] == "GeometryCollection":
        members = [one for one in geometry["geometries"] if "Polygon" in one["type"]]
    else:
        members = [geometry]
    polygons = [
        struct.pack("<BII", 1, _WKB_POLYGON, len(rings))
        + b"".join(_ring(ring, in_degrees) for ring in rings)
        for one in members
        for rings in {"Polygon": [one["coordinates"]], "MultiPolygon": one["coordinates"]}[
            one["type"]
        ]
        if rings
    ]
    if len(polygons) < 2:
        return polygons[0] if polygons else None
    return struct.pack("<BII", 1, _WKB_MULTIPOLYGON, len(polygons)) + b"".join(polygons)


def _ring(ring: Any, in_degrees: bool) -> bytes:
    points = np.array(ring if ring[0] == ring[-1] else [*ring, ring[0]], dtype="<f8")[:, :2]
    if points.ndim != 2 or len(points) < 4:
        raise ValueError
    east, north = np.abs(points).max(axis=0)
    if not np.isfinite(east + north):
        raise ValueError
    if in_degrees and (east > 360 or north > 90):
        raise _NotDegrees
    return struct.pack("<I", len(points)) + points.tobytes()
