"""Bringing shapes from any map projection to longitude and latitude."""

import re

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from app.errors import InputError

# A projection may name grid or init files to be opened. Precinct maps never need that.
_NAMES_A_FILE = re.compile(r"\+\w+=|proj4|proj[ -]|parameterfile|extension|grid_?file", re.I)
_CODE = re.compile(r"(EPSG|ESRI)[:/][\d.]*?[:/]?(\d+)$", re.I)
_WKT = re.compile(r"\s*(PROJCS|GEOGCS|COMPD_CS|PROJCRS|GEOGCRS|GEODCRS|COMPOUNDCRS)\[", re.I)


def to_degrees(shapes: list[bytes | None], projection: str, name: str) -> list[bytes | None]:
    """Reproject WKB shapes. `projection` is a code like EPSG:2272, or the text of a .prj file."""
    unknown = InputError(
        f"{name}: its projection is not one that can be read. Export it as WGS 84 (EPSG:4326)."
    )
    try:
        if code := _CODE.search(projection[-40:]):
            crs = CRS.from_authority(code[1].upper(), code[2])
        elif _WKT.match(projection) and not _NAMES_A_FILE.search(projection):
            crs = CRS.from_wkt(projection)
        else:
            raise unknown
        transformer = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except (ProjError, ValueError):
        raise unknown from None
    moved = shapely.transform(
        shapely.from_wkb(np.array(shapes, dtype=object)),
        lambda points: np.column_stack(transformer.transform(*points.T)).clip(-999, 999),
    )
    if not (np.abs(shapely.get_coordinates(moved)) <= (360, 90)).all():
        raise InputError(f"{name}: its coordinates do not fit its projection, or it names none.")
    return list(shapely.to_wkb(moved))
