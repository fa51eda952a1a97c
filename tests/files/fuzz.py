"""Every reader as a function of bytes, which may refuse them but never crash.

With atheris installed: python -m tests.files.fuzz -max_total_time=300
"""

import datetime as dt
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from app.elections.outlines import outlines_of
from app.elections.place import place_of
from app.errors import InputError
from app.files.export import folder_files
from app.files.folder import read_with_results
from app.files.official import Purpose, certified, past_turnout, with_mail, with_past
from app.files.readiness import check_readiness
from app.files.zipped import read_zipped_folder
from tests.files import samples
from tests.files.samples import (
    ELECTION,
    FOLDER,
    precinct_list,
    strip,
    tallied,
    with_precincts,
    zipped,
)

RINGS = {"0501": strip(-75.02, -75.01), "0502": strip(-75.01, -75.0)}

MAPPED = with_precincts(ELECTION, precinct_list(samples.geojson(RINGS)).precincts)
SHAPEFILE = samples.shapefile_parts({"0501": strip(2.69e6, 2.7e6, 2.3e5, 2.4e5)}, 2272)
WORKBOOK = samples.unzipped(
    samples.xlsx(Results=[["Precinct", "Type", "Ballots"], ["05-01", "E", 12], ["05-01", "M", 3.0]])
)


def use(election):
    check_readiness(election, dt.datetime(2026, 1, 1, tzinfo=dt.UTC))
    place_of(election)
    outlines_of(election)


def folder_with(name, data):
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = read_with_results(
            samples.write_files(Path(scratch), FOLDER | {name: data})
        )
    use(folder.election)
    folder_files(folder.election, folder.reports, results)


def official(data):
    with suppress(InputError):
        use(with_mail(ELECTION, tallied(data, purpose=Purpose.MAIL)))
    counted = tallied(data)
    certified(ELECTION, counted)
    use(with_past(ELECTION, "2024", past_turnout(counted)))


def boundaries(data):
    use(with_precincts(MAPPED, precinct_list(data).precincts))


def inside(reader, archive, member):
    """A checksum would stop nearly every change to an archive, so change one of its members."""
    return lambda data: reader(zipped(archive | {member: data})), archive[member]


# Each reader, with a file that it accepts.
READERS = {
    **{name: (partial(folder_with, name), text.encode()) for name, text in FOLDER.items()},
    "precincts.geojson": (
        partial(folder_with, "precincts.geojson"),
        samples.geojson(RINGS | {"1201": strip(-75.0, -74.9)}),
    ),
    "by method": (official, b"Div,Vote Method,Ballots,Registered\n5-1,Polls,9,20\n5-1,Mail,3,20\n"),
    "by candidate": (official, b'Race,Ward,Precinct,Election Day,Mail\nA,5,="1",9,1\nB,5,1,8,2\n'),
    "list": (boundaries, b"Ward,Precinct,Name\n5,1,Mill\n5,2,Park\n12,1,Hill\nTotal,,\n"),
    "geojson": (boundaries, samples.geojson(RINGS)),
    "zip": (lambda data: read_zipped_folder(data, "a.zip"), zipped(FOLDER)),
    **{name: inside(boundaries, SHAPEFILE, name) for name in ("map.shp", "map.dbf", "map.prj")},
    **{
        name: inside(official, WORKBOOK, name)
        for name in ("xl/worksheets/sheet1.xml", "xl/workbook.xml")
    },
}


def read_any(data):
    """The first byte chooses the reader."""
    reader, _ = list(READERS.values())[data[0] % len(READERS) if data else 0]
    with suppress(InputError):
        reader(data[1:])


if __name__ == "__main__":
    import atheris

    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("app.files", "app.reports.judge", "app.reports.spelling")):
            for function in vars(module).values():
                if hasattr(function, "__code__") and function.__module__ == module_name:
                    atheris.instrument_func(function)
    with tempfile.TemporaryDirectory() as corpus:
        for number, (_, seed) in enumerate(READERS.values()):
            Path(corpus, str(number)).write_bytes(bytes([number]) + seed)
        atheris.Setup([*sys.argv, corpus], read_any)
        atheris.Fuzz()
