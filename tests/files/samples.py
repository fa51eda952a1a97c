"""Small files of each kind, and the shortest way to read them."""

import io
import json
import zipfile

import openpyxl
import shapefile
from pyproj import CRS

from app.files.boundaries import open_precinct_file, read_precincts, suggest_fields
from app.files.official import Purpose, open_official
from app.files.replacement import Replacement
from tests.places import small_election

ELECTION = small_election({"05": 3, "12": 2})
FOLDER = {
    "election.toml": 'name = "Test"\ndate = 2026-11-03\ntimezone = "America/New_York"\n'
    'polls_open = 07:00:00\npolls_close = 20:00:00\n[ballots_cast]\n"2022 general" = 900\n',
    "precincts.csv": "precinct,ward,name\n0501,05,Mill\n0502,05,Park\n1201,12,Hill\n",
    "history.csv": "precinct,election,turnout,mail\n0501,2022 general,300,40\n"
    "0502,2022 general,250,\n1201,2022 general,280,10\n",
    "mail.csv": "precinct,registered,mail_sent,mail_returned\n0501,1600,50,40\n0502,500,30,20\n",
    "past_days.csv": "election,time,share\n2022 general,09:00,0.2\n2022 general,17:00,75%\n",
    "submissions.csv": "timestamp,ward,precinct,time,number,standing\n"
    "11/3/2026 9:05:00,5,1,9:00,57,\n2026-11-03 10:00:00-05:00,12,1,09:30,61,vouched\n",
    "results.csv": "precinct,turnout\n0501,310\n0502,240\n1201,275\n",
    "hourly.csv": "precinct,09:00,12:00,17:00\n0501,60,150,240\n0502,50,110,190\n1201,55,120,200\n",
}


def write_files(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def xlsx(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def strip(west, east, south=40.0, north=40.01):
    return [[west, south], [west, north], [east, north], [east, south], [west, south]]


def geojson(rings, **members):
    """A feature for each id in `rings`."""
    features = [
        {
            "type": "Feature",
            "properties": {"precinct": id_, "ward": id_[:2]},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }
        for id_, ring in rings.items()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features} | members).encode()


def shapefile_parts(rings, epsg):
    parts = {suffix: io.BytesIO() for suffix in ("shp", "shx", "dbf")}
    with shapefile.Writer(**parts) as writer:
        writer.field("PCT", "C", 8)
        for id_, ring in rings.items():
            writer.poly([ring])
            writer.record(id_)
    files = {f"map.{suffix}": part.getvalue() for suffix, part in parts.items()}
    return files | {"map.prj": CRS.from_epsg(epsg).to_wkt("WKT1_ESRI").encode()}


def precinct_list(data, name="precincts.csv", setup=ELECTION.setup):
    file = open_precinct_file(data.encode() if isinstance(data, str) else data, name, setup)
    return read_precincts(file, suggest_fields(file.table, setup))


def with_precincts(election, precincts):
    return Replacement.of(election, precincts).election


def tallied(data, election=ELECTION, purpose=Purpose.HISTORY, **options):
    """The file's counts, read as suggested."""
    data = data.encode() if isinstance(data, str) else data
    file = open_official(election, purpose, data, "results.csv", **options)
    return file.tally(file.suggest())
