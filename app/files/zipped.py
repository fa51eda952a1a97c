"""An election folder as a zip file, which is how it travels through a browser."""

import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from app.elections.election import Results
from app.errors import InputError
from app.files import limits
from app.files.folder import FILE_NAMES, Folder, read_with_results


def zipped_folder(slug: str, files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, text in files.items():
            archive.writestr(f"{slug}/{name}", text)
    return buffer.getvalue()


def read_zipped_folder(data: bytes, name: str) -> tuple[Folder, Results | None]:
    """The slug is the name of the folder inside, or else of the zip file."""
    if not limits.is_archive(data):
        raise InputError(f"{name}: not a folder or a zip file of one.")
    archive = limits.open_archive(data, name)
    members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    homes = [path.parent for path in members if path.name.casefold() == "election.toml"]
    if len(homes) != 1:
        raise InputError(f"{name}: must hold one election.toml, and holds {len(homes)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for path, member in members.items():
            # Only the format's own names are written, so an archive never chooses a path.
            if path.parent == homes[0] and (known := path.name.casefold()) in FILE_NAMES:
                limits.check_size(member.file_size, known)
                Path(scratch, known).write_bytes(limits.unpacked(archive, member, name))
        try:
            folder, results = read_with_results(Path(scratch))
        except InputError as error:
            raise InputError(str(error).replace(scratch, name)) from None
    slug = homes[0].name or PurePosixPath(name).stem
    return replace(folder, election=replace(folder.election, slug=slug)), results
