"""How large a file may be, and opening files and archives within those limits."""

import io
import zipfile
import zlib
from pathlib import Path

from app.errors import InputError

MEGABYTE = 1_000_000
FILE_BYTES = 60 * MEGABYTE
UNPACKED_BYTES = 200 * MEGABYTE
ARCHIVE_MEMBERS = 1_000
ROWS = 1_100_000  # a spreadsheet may save all of its 1,048,576, empty or not
COLUMNS = 2_000
CELLS = 10_000_000
PRECINCTS = 50_000
PAST_ELECTIONS = 200


def check_size(size: int, name: str) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {FILE_BYTES // MEGABYTE} MB.")


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    check_size(len(data), path.name)
    return data


def as_text(data: bytes, name: str) -> str:
    check_size(len(data), name)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 text. {_SAVE_AS}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: holds a NUL character, so is not text. {_SAVE_AS}")
    return text


_SAVE_AS = (
    "Save it with the UTF-8 encoding: in a text editor, or in a spreadsheet as CSV UTF-8 or .xlsx. "
    "In a spreadsheet, open ids like 01-01 as text, or they become dates."
)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """zipfile never unpacks more than a member declares, so the declared sizes bound the work."""
    check_size(len(data), name)
    if data.count(b"PK\x01\x02") > ARCHIVE_MEMBERS:
        raise InputError(f"{name}: holds more than the limit of {ARCHIVE_MEMBERS:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{name}: the file is damaged. Download or save it again.") from None
    members = archive.infolist()
    if sum(member.file_size for member in members) > UNPACKED_BYTES:
        raise InputError(
            f"{name}: unpacks to more than the limit of {UNPACKED_BYTES // MEGABYTE} MB."
        )
    ordinary = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(member.flag_bits & 1 or member.compress_type not in ordinary for member in members):
        raise InputError(f"{name}: has a password or unusual compression. Zip it again without.")
    return archive


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # without a size, it inflates all in one go
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError(f"{name}: the file is damaged. Download or save it again.") from None


def check_features(features: int, fields: int, name: str) -> None:
    if features > PRECINCTS:
        raise InputError(f"{name}: more than the limit of {PRECINCTS:,} precincts.")
    if features * fields > CELLS:
        raise InputError(f"{name}: more than the limit of {CELLS:,} cells.")
